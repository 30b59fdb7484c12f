package archlint.rules.values.broken_switch_test

import data.archlint.rules.values.broken_switch as rule

test_names_the_switches_the_cause_and_the_line if {
	broken := {
		"switches": ["worker.enabled=true", "mode=queue"],
		"template": "templates/worker.yaml",
		"cause": "nil pointer",
		"file": "chart/templates/worker.yaml",
		"line": 6,
		"evidence": 0,
	}
	some finding in rule.source_findings with input as {"source": {"brokenSwitches": [broken]}}

	finding.message == "The chart does not render with worker.enabled=true and mode=queue"
	finding.details == ["Helm stops in templates/worker.yaml: nil pointer"]
	finding.subject == {"file": "chart/templates/worker.yaml", "line": 6}
}
