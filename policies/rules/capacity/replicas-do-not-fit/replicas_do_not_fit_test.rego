package archlint.rules.capacity.replicas_do_not_fit_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.capacity.replicas_do_not_fit as rule

test_points_at_the_limit if {
	some finding in _findings(3)
	finding.path == ["spec", "containers", 0, "ports", 0, "hostPort"]
}

test_accepts_one_pod_on_each_node if _findings(2) == set()

_findings(replicas) := found if {
	profile := fixtures.profile([{}])
	call := fixtures.workload(fixtures.host_port, {"replicas": replicas})
	found := rule.findings with input as call with data.profile as profile
}
