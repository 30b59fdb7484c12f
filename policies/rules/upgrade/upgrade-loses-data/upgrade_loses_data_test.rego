package archlint.rules.upgrade.upgrade_loses_data_test

import data.archlint.rules.upgrade.upgrade_loses_data as rule

test_deleted_namespace if {
	some finding in _findings(true)
	finding.key == "Namespace shop"
}

test_namespace_that_stays if count(_findings(false)) == 0

_findings(deleted) := findings if {
	gone := {"object": {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}}, "deleted": deleted}
	findings := rule.release_findings with input as {"removed": [gone]}
		with data.release as {"previous": {"from": "1.0.0", "announced": false}}
}
