package archlint.rules.upgrade.reuse_values_break_test

import data.archlint.rules.upgrade.reuse_values_break as rule

test_failure_keeps_its_line if {
	failure := {"from": "1.0.0", "cause": "nil pointer", "file": "templates/a.yaml", "line": 3}
	some finding in rule.source_findings with input as {"source": {"reuseFailure": failure}}
	finding.subject == {"file": "templates/a.yaml", "line": 3}
}
