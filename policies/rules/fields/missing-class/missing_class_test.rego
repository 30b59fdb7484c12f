package archlint.rules.fields.missing_class_test

import data.archlint.rules.fields.missing_class as rule

test_unlisted_class if {
	given := _input({"priorityClassName": "urgent"})
	some finding in rule.findings with input as given with data.profile as _profile
	finding.key == "PriorityClass/urgent"
}

test_listed_class if {
	given := _input({"priorityClassName": "batch"})
	count(rule.findings) == 0 with input as given with data.profile as _profile
}

test_class_in_a_later_sync_wave if {
	given := _input({"priorityClassName": "urgent"})
	release := {"priorityClasses": {"urgent": {"wave": 1}}}
	some finding in rule.findings with input as given with data.profile as _profile with data.release as release
	contains(finding.advice, "sync wave")
}

_profile := {"name": "prod", "priorityClasses": ["batch"]}

_input(spec) := {
	"object": {"kind": "Pod", "metadata": {"name": "web"}},
	"workload": {"apiVersion": "v1", "controller": "pod", "path": ["spec"], "pod": {"spec": spec}},
}
