checksums:
  amd64: 127d4f2097c09d92
  arm64: 0
