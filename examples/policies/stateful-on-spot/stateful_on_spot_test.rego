package archlint.rules.team.stateful_on_spot_test

import data.archlint.rules.team.stateful_on_spot as rule

profile := {"pools": [
	{"name": "steady", "labels": {}},
	{"name": "cheap", "labels": {"karpenter.sh/capacity-type": "spot"}},
]}

database := {"workload": {"kind": "StatefulSet", "name": "db", "path": ["spec", "template", "spec"]}}

test_a_statefulset_that_reaches_the_spot_pool_is_reported if {
	findings := rule.findings with input as database
		with data.profile as profile
		with data.archlint.lib.placement.result as {"pools": ["steady", "cheap"]}

	{finding.message | some finding in findings} == {"StatefulSet db can land on spot nodes of cheap"}
}

test_one_that_stays_on_steady_nodes_is_not if {
	findings := rule.findings with input as database
		with data.profile as profile
		with data.archlint.lib.placement.result as {"pools": ["steady"]}

	findings == set()
}
