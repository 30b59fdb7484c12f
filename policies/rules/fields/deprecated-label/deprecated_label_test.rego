package archlint.rules.fields.deprecated_label_test

import data.archlint.rules.fields.deprecated_label as rule

test_beta_label if {
	given := _input({"nodeSelector": {"beta.kubernetes.io/os": "linux"}})
	some finding in rule.findings with input as given with data.profile as _profile
	finding.advice == "Use kubernetes.io/os."
}

test_stable_label if {
	given := _input({"nodeSelector": {"kubernetes.io/os": "linux"}})
	count(rule.findings) == 0 with input as given with data.profile as _profile
}

_profile := {"name": "prod"}

_input(spec) := {
	"object": {"kind": "Pod", "metadata": {"name": "web"}},
	"workload": {"apiVersion": "v1", "controller": "pod", "path": ["spec"], "pod": {"spec": spec}},
}
