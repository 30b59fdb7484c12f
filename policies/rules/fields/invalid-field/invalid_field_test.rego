package archlint.rules.fields.invalid_field_test

import data.archlint.rules.fields.invalid_field as rule

test_selector_in_a_container if {
	given := _input({"containers": [{"image": "web", "nodeSelector": {"tier": "a"}}]})
	some finding in rule.findings with input as given with data.profile as _profile
	finding.path == ["spec", "containers", 0, "nodeSelector"]
}

test_empty_selector_in_a_container if {
	given := _input({"containers": [{"image": "web", "nodeSelector": {}}]})
	count(rule.findings) == 0 with input as given with data.profile as _profile
}

_profile := {"name": "prod"}

_input(spec) := {
	"object": {"kind": "Pod", "metadata": {"name": "web"}},
	"workload": {"apiVersion": "v1", "controller": "pod", "path": ["spec"], "pod": {"spec": spec}},
}
