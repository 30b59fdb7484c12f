nodeSelector: { pool: gpu }
