server:
  tolerations: []
