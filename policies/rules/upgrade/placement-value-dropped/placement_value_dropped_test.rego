package archlint.rules.upgrade.placement_value_dropped_test

import data.archlint.rules.upgrade.placement_value_dropped as rule

test_announced_break_is_a_warning if {
	value := {
		"upgrade": {"from": "1.0.0", "announced": true},
		"name": "tolerations",
		"field": "tolerations",
		"object": "Deployment web",
		"path": [],
		"instead": ["server.tolerations"],
		"evidence": 0,
	}
	some finding in rule.source_findings with input as {"source": {"droppedValues": [value]}}
	finding.level == "warning"
	contains(finding.details[0], "server.tolerations")
}
