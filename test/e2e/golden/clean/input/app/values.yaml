image: example.com/app:1
