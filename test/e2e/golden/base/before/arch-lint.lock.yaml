version: 1
images:
  example.com/app:1: { platforms: [linux/amd64, linux/arm64] }
