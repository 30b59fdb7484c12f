jobs: []
