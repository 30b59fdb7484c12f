package archlint.lib.placement

reachable := [object.union(platform, {"pool": pool.name, "certain": true}) |
	some pool in data.profile.pools
	some platform in pool.platforms
]

result := {"pools": [pool.name | some pool in data.profile.pools], "verdict": "unverified"}

summary := {}
