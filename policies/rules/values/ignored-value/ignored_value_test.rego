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

_keys(facts) := {finding.key | some finding in findings} if {
	findings := rule.source_findings with input as {"source": {"placementValues": [object.union(_value, facts)]}}
}

test_fires_on_a_value_that_nothing_reads if _keys({}) == {"job.tolerations"}

test_quiet_when_a_template_reads_it if _keys({"read": true}) == set()

test_quiet_when_it_is_rendered if _keys({"rendered": true}) == set()
