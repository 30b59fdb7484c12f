package archlint.rules.fields.removed_api_test

import data.archlint.rules.fields.removed_api as rule

test_removed_version if {
	given := _input("batch/v1beta1")
	some finding in rule.findings with input as given with data.profile as _profile
	finding.advice == "Use batch/v1."
}

test_served_version if {
	given := _input("batch/v1")
	count(rule.findings) == 0 with input as given with data.profile as _profile
}

_profile := {"name": "prod", "kubernetesVersion": "1.25"}

_input(version) := {"object": {"apiVersion": version, "kind": "CronJob", "metadata": {"name": "nightly"}}}
