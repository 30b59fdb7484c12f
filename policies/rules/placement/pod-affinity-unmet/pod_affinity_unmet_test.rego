package archlint.rules.placement.pod_affinity_unmet_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.placement.pod_affinity_unmet as rule

test_points_at_the_term if {
	some finding in _findings("cache")
	finding.path == ["term"]
}

test_accepts_a_pod_of_the_release if _findings("db") == set()

_findings(other) := found if {
	term := {"labelSelector": {"matchLabels": {"app": "db"}}, "path": ["term"]}
	workloads := [
		{"kind": "Deployment", "name": "web", "namespace": "default", "labels": {}, "affinities": [term]},
		{"kind": "Deployment", "name": other, "namespace": "default", "labels": {"app": other}},
	]
	profile := fixtures.profile([{}])
	found := rule.release_findings with input.workloads as workloads with data.profile as profile
}
