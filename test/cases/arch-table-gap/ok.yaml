tool:
  amd64: 9f86d081884c7d65
  arm64: fd61a03af4f77d87
