package archlint.rules.placement.daemonset_gap_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.placement.daemonset_gap as rule

test_offers_to_tolerate_the_missed_pool if {
	some finding in _findings(false)
	finding.remedies == [{"action": "tolerate", "tolerations": [{"key": "gpu", "operator": "Exists", "effect": "NoSchedule"}]}]
}

test_spares_a_reserved_pool if _findings(true) == set()

_findings(reserved) := found if {
	profile := fixtures.profile([{}, {"name": "gpu", "taints": [fixtures.taint], "reserved": reserved}])
	call := fixtures.workload({}, {"controller": "daemon"})
	found := rule.findings with input as call with data.profile as profile
}
