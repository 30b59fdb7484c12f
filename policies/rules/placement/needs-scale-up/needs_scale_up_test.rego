package archlint.rules.placement.needs_scale_up_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.placement.needs_scale_up as rule

test_gives_a_cause_that_names_no_workload if {
	some finding in rule.findings with input as _input with data.profile as _profile(0)
	finding.cause == "test: kept off the nodes that exist by gpu:NoSchedule"
}

test_accepts_a_pool_that_has_a_node if {
	rule.findings == set() with input as _input with data.profile as _profile(1)
}

_input := fixtures.workload({}, {})

_profile(fewest) := fixtures.profile([{"taints": [fixtures.taint]}, {"name": "user", "nodes": {"min": fewest}}])
