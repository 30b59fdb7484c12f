fixes: true
explore: false
