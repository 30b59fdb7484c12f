images:
  - { pattern: example.com/armv7, platforms: [linux/amd64, linux/arm/v7] }
