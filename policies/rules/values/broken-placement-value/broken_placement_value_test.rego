package archlint.rules.values.broken_placement_value_test

import data.archlint.rules.values.broken_placement_value as rule

_value := {
	"name": "job.placement",
	"field": "affinity",
	"detail": "CAUSE",
	"beside": [],
	"template": "templates/job.yaml",
	"object": "Job a",
	"evidence": 0,
}

test_every_fault_names_the_value_and_the_field[how] if {
	some how in ["refused", "schema", "invalid", "stray", "incomplete", "repeated", "twice", "spoils"]
	some finding in rule.source_findings with input as {"source": {"brokenValues": [object.union(_value, {"how": how})]}}

	startswith(finding.message, "Setting job.placement ")
	contains(finding.message, "affinity")
}
