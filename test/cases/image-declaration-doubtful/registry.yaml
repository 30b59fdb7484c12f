x86:1.0.0: { linux/amd64: amd64 }
both:1.0.0: { linux/amd64: amd64, linux/arm64: arm64 }
