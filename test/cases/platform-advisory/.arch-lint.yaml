images:
  - { pattern: example.com/app, platforms: [linux/amd64] }
