paths: [prod, ok]
