requireImages: true
