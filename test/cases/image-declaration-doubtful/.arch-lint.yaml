images:
  - { pattern: 'registry.example.com/*', platforms: [linux/amd64, linux/arm64] }
