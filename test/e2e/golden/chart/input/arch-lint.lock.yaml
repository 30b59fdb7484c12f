version: 1
images:
  example.com/shop:1: { platforms: [linux/amd64, linux/arm64] }
  example.com/cache:7: { platforms: [linux/amd64, linux/arm64] }
  example.com/reports:2: { platforms: [linux/amd64] }
