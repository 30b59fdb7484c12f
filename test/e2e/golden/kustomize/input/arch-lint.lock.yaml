version: 1
images:
  example.com/api:1: { platforms: [linux/amd64, linux/arm64] }
  example.com/api:2: { platforms: [linux/amd64] }
  example.com/queue:1: { platforms: [linux/amd64, linux/arm64] }
