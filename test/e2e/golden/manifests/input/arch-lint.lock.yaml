version: 1
images:
  example.com/app:1: { platforms: [linux/amd64, linux/arm64] }
  example.com/x86:1: { platforms: [linux/amd64] }
  example.com/armv7:1: { platforms: [linux/amd64, linux/arm/v7] }
