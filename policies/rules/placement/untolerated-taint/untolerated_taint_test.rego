package archlint.rules.placement.untolerated_taint_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.placement.untolerated_taint as rule

test_offers_the_narrowest_toleration if {
	some finding in rule.findings with input as _input([]) with data.profile as _profile
	finding.remedies[0].tolerations == [{"key": "gpu", "operator": "Exists", "effect": "NoSchedule"}]
}

test_accepts_a_toleration if {
	rule.findings == set() with input as _input([fixtures.taint]) with data.profile as _profile
}

_input(tolerations) := fixtures.workload({"tolerations": tolerations}, {})

_profile := fixtures.profile([{"taints": [fixtures.taint]}])
