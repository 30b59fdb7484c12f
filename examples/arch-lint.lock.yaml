# The example's images are made up, so their platforms are declared here. `arch-lint lock` writes this file for real ones.
version: 1
images:
  registry.example.com/shop/log-agent:1.9.3: {platforms: [linux/amd64, linux/arm64]}
  registry.example.com/shop/migrate:4.2.0: {platforms: [linux/amd64]}
  registry.example.com/shop/web:2.8.1: {platforms: [linux/amd64, linux/arm64]}
  registry.example.com/shop/worker:2.8.1: {platforms: [linux/amd64, linux/arm64]}
