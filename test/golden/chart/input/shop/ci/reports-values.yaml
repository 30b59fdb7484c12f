reports:
  enabled: true
