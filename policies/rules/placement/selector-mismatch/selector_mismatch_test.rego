package archlint.rules.placement.selector_mismatch_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.placement.selector_mismatch as rule

test_offers_the_value_that_was_meant if {
	some finding in _findings("")
	finding.remedies[0] == {"action": "set", "path": ["spec", "nodeSelector", "edge"], "value": "true"}
}

test_accepts_the_value_of_the_nodes if _findings("true") == set()

_findings(value) := found if {
	profile := fixtures.profile([{"labels": {"edge": "true"}}])
	call := fixtures.workload({"nodeSelector": {"edge": value}}, {})
	found := rule.findings with input as call with data.profile as profile
}
