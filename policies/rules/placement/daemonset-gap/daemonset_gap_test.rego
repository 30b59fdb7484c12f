package archlint.rules.placement.daemonset_gap_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.placement.daemonset_gap as rule

test_offers_to_tolerate_the_missed_pool if {
	some finding in rule.findings with input as _input with data.profile as _profile(false)
	finding.remedies[0].tolerations == [{"key": "gpu", "operator": "Exists", "effect": "NoSchedule"}]
}

test_spares_a_reserved_pool if {
	rule.findings == set() with input as _input with data.profile as _profile(true)
}

_input := fixtures.workload({}, {"controller": "daemon"})

_profile(reserved) := fixtures.profile([{}, {"name": "gpu", "taints": [fixtures.taint], "reserved": reserved}])
