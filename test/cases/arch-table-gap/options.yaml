archTables: [checksums.yaml, ok.yaml]
paths: []
