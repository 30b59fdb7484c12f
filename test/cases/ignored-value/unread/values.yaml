nodeSelector: {}
