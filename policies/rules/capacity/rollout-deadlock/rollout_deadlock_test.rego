package archlint.rules.capacity.rollout_deadlock_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.capacity.rollout_deadlock as rule

test_offers_one_unavailable_pod if {
	some finding in _findings(2)
	finding.remedies[0] == {"action": "set", "path": ["strategy", "rollingUpdate", "maxUnavailable"], "value": 1}
}

test_accepts_a_spare_node if _findings(1) == set()

_findings(replicas) := found if {
	profile := fixtures.profile([{}])
	call := fixtures.workload(fixtures.host_port, {
		"replicas": replicas,
		"rollout": {"type": "RollingUpdate", "maxSurge": "25%", "maxUnavailable": "25%", "path": ["strategy"]},
	})
	found := rule.findings with input as call with data.profile as profile
}
