# Every field of version 1. Later releases must open this file as it is.
version: 1
images:
  example.com/pinned@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa:
    platforms: [linux/amd64/v3]
    digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
    resolved: manifest
  # Written by a user, in other spellings.
  example.com/unpushed:2:
    platforms: [x86_64, linux/arm64/v8, linux/armel, unknown/unknown]
  localhost:5000/empty:
    platforms: []
    digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
    resolved: index
  nginx:1.27:
    platforms: [linux/arm/v7, windows/amd64:10.0.20348]
    digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
    resolved: index
