package archlint.rules.placement.untolerated_taint_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.placement.untolerated_taint as rule

test_offers_the_narrowest_toleration if {
	some finding in _findings([])
	finding.remedies == [{"action": "tolerate", "tolerations": [{"key": "gpu", "operator": "Exists", "effect": "NoSchedule"}]}]
}

test_accepts_a_toleration if _findings([fixtures.taint]) == set()

_findings(tolerations) := found if {
	profile := fixtures.profile([{"taints": [fixtures.taint]}])
	call := fixtures.workload({"tolerations": tolerations}, {})
	found := rule.findings with input as call with data.profile as profile
}
