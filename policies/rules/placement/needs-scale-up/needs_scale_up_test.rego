package archlint.rules.placement.needs_scale_up_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.placement.needs_scale_up as rule

test_gives_a_cause_that_names_no_workload if {
	some finding in _findings(0)
	finding.cause == "test: kept off the nodes that exist by gpu:NoSchedule"
}

test_accepts_a_pool_that_has_a_node if _findings(1) == set()

_findings(fewest) := found if {
	profile := fixtures.profile([{"taints": [fixtures.taint]}, {"name": "user", "nodes": {"min": fewest}}])
	call := fixtures.workload({}, {})
	found := rule.findings with input as call with data.profile as profile
}
