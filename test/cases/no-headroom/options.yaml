fixes: true
