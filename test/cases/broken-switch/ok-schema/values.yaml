worker:
  enabled: false
  queue: null
