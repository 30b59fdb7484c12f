metrics:
  port: 80
