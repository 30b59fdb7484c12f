tolerations: []
