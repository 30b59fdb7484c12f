package archlint.rules.fields.unknown_arch_test

import data.archlint.rules.fields.unknown_arch as rule

test_uname_spelling if {
	given := _input({"nodeSelector": {"kubernetes.io/arch": "aarch64"}})
	some finding in rule.findings with input as given with data.profile as _profile with data.arch_names as _names
	finding.remedies[0].value == "arm64"
}

test_go_spelling if {
	given := _input({"nodeSelector": {"kubernetes.io/arch": "arm64"}})
	count(rule.findings) == 0 with input as given with data.profile as _profile with data.arch_names as _names
}

_names := {"aarch64": "arm64", "arm64": "arm64"}

_profile := {"name": "prod"}

_input(spec) := {
	"object": {"kind": "Pod", "metadata": {"name": "web"}},
	"workload": {"apiVersion": "v1", "controller": "pod", "path": ["spec"], "pod": {"spec": spec}},
}
