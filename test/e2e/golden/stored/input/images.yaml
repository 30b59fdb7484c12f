version: 1
images:
  # Typed by a user, in other spellings.
  example.com/app:1:
    platforms: [x86_64, linux/arm64/v8, linux/arm/v7, windows/amd64:10.0.20348]
  example.com/x86:1:
    platforms: [linux/amd64]
    digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
    resolved: manifest
  nginx:latest:
    platforms: [linux/amd64, windows/amd64:10.0.17763]
    digest: sha256:bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb
    resolved: index
