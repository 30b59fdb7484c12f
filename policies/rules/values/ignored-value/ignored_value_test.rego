package archlint.rules.values.ignored_value_test

import data.archlint.rules.values.ignored_value as rule

test_names_the_cause[why] if {
	some why, [facts, wanted] in {
		"unread": [{"isGiven": true}, "job.tolerations from --set has no effect: no template reads it"],
		"only-tested": [
			{},
			"job.tolerations has no effect on any pod's tolerations: a template tests it, and none prints it",
		],
		"switch": [
			{"object": "Job a", "switches": ["warm"]},
			"job.tolerations has no effect on the tolerations of Job a: it depends on warm",
		],
	}

	value := object.union({"name": "job.tolerations", "field": "tolerations", "why": why}, facts)
	findings := rule.source_findings with input as {"source": {"ignoredValues": [value]}}
	{finding.message | some finding in findings} == {wanted}
}
