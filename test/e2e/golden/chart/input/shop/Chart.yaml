apiVersion: v2
name: shop
version: 1.2.3
dependencies:
  - { name: cache, version: 0.1.0 }
