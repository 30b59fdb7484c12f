image: example.com/app:1
replicas: 1
tier: "007"
affinity: {}
tolerations: []
