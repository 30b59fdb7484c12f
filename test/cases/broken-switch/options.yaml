explore: true
