mislabelled:1: { linux/amd64: amd64, linux/arm64: amd64 }
good:1: { linux/amd64: amd64, linux/arm64: arm64 }
