package archlint.rules.capacity.replicas_do_not_fit_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.capacity.replicas_do_not_fit as rule

test_points_at_the_limit if {
	some finding in rule.findings with input as _input(3) with data.profile as _profile
	finding.path == ["spec", "containers", 0, "ports", 0, "hostPort"]
}

test_accepts_one_pod_on_each_node if {
	rule.findings == set() with input as _input(2) with data.profile as _profile
}

_input(replicas) := fixtures.workload(fixtures.host_port, {"replicas": replicas})

_profile := fixtures.profile([{}])
