image: example.com/cache:7
tolerations: []
