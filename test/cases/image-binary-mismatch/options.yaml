deep: true
