package archlint.rules.capacity.rollout_deadlock_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.capacity.rollout_deadlock as rule

test_offers_one_unavailable_pod if {
	some finding in rule.findings with input as _input(2) with data.profile as _profile
	finding.remedies[0] == {"action": "set", "path": ["strategy", "rollingUpdate", "maxUnavailable"], "value": 1}
}

test_accepts_a_spare_node if {
	rule.findings == set() with input as _input(1) with data.profile as _profile
}

_input(replicas) := fixtures.workload(fixtures.host_port, {
	"replicas": replicas,
	"rollout": {"type": "RollingUpdate", "maxSurge": "25%", "maxUnavailable": "25%", "path": ["strategy"]},
})

_profile := fixtures.profile([{}])
