worker:
  enabled: false
