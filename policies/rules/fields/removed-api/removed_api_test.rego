package archlint.rules.fields.removed_api_test

import data.archlint.rules.fields.removed_api as rule

test_removed_version if {
	some finding in rule.findings with input as _input with data.profile as _profile("1.25")
	finding.advice == "Use batch/v1."
}

test_served_version if count(rule.findings) == 0 with input as _input with data.profile as _profile("1.24")

_profile(version) := {"name": "prod", "kubernetesVersion": version}

_input := {
	"object": {"apiVersion": "batch/v1beta1", "kind": "CronJob", "metadata": {"name": "nightly"}},
	"api": {"served": "built-in", "removed": 25, "successor": "batch/v1"},
}
