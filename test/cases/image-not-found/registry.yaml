app:1: { linux/amd64: amd64, linux/arm64: arm64 }
