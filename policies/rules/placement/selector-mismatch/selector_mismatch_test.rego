package archlint.rules.placement.selector_mismatch_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.placement.selector_mismatch as rule

test_offers_the_value_that_was_meant if {
	some finding in rule.findings with input as _input("") with data.profile as _profile
	finding.remedies[0] == {"action": "set", "path": ["spec", "nodeSelector", "edge"], "value": "true"}
}

test_accepts_the_value_of_the_nodes if {
	rule.findings == set() with input as _input("true") with data.profile as _profile
}

_input(value) := fixtures.workload({"nodeSelector": {"edge": value}}, {})

_profile := fixtures.profile([{"labels": {"edge": "true"}}])
