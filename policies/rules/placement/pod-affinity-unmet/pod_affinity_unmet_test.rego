package archlint.rules.placement.pod_affinity_unmet_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.placement.pod_affinity_unmet as rule

test_points_at_the_term if {
	some finding in rule.release_findings with input.workloads as _input("cache") with data.profile as _profile
	finding.path == ["term"]
}

test_accepts_a_pod_of_the_release if {
	rule.release_findings == set() with input.workloads as _input("db") with data.profile as _profile
}

_input(other) := workloads if {
	term := {"labelSelector": {"matchLabels": {"app": "db"}}, "path": ["term"]}
	workloads := [
		{"kind": "Deployment", "name": "web", "namespace": "default", "labels": {}, "affinities": [term]},
		{"kind": "Deployment", "name": other, "namespace": "default", "labels": {"app": other}},
	]
}

_profile := fixtures.profile([{}])
