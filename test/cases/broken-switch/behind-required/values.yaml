worker:
  enabled: false
  queue: ""
