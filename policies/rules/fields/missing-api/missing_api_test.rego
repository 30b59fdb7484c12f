package archlint.rules.fields.missing_api_test

import data.archlint.rules.fields.missing_api as rule

test_cluster_that_lists_all_its_apis if {
	some finding in rule.findings with input as _input with data.profile as {"name": "prod", "otherApis": "none"}
	finding.rejects
}

test_cluster_that_may_have_more if count(rule.findings) == 0 with input as _input with data.profile as {"name": "prod"}

_input := {
	"object": {"apiVersion": "example.com/v1", "kind": "Queue", "metadata": {"name": "orders"}},
	"api": {"served": "other"},
}
