budget:
  minAvailable: 2
