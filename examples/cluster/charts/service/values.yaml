replicas: 2
requests: {cpu: 100m, memory: 128Mi}
nodeSelector: {}
tolerations: []
