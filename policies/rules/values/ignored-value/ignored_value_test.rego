package archlint.rules.values.ignored_value_test

import data.archlint.rules.values.ignored_value as rule

_value := {
	"name": "job.tolerations",
	"path": ["job", "tolerations"],
	"field": "tolerations",
	"alternatives": ["jobs.tolerations"],
	"read": false,
	"rendered": false,
}

test_fires_only_on_a_value_that_nothing_reads[name] if {
	some name, [facts, wanted] in {
		"unread": [{}, {"job.tolerations"}],
		"read by a template": [{"read": true}, set()],
		"rendered": [{"rendered": true}, set()],
	}

	findings := rule.source_findings with input as {"source": {"placementValues": [object.union(_value, facts)]}}
	{finding.key | some finding in findings} == wanted
}
