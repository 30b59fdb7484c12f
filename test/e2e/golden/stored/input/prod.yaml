image: example.com/next/web:2
