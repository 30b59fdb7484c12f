image: registry.example.com/shop/web:2.8.1
server:
  tolerations: []
