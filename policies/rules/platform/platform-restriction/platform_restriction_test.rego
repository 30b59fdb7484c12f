package archlint.rules.platform.platform_restriction_test

import data.archlint.rules.platform.platform_restriction

test_names_the_policy if {
	given := _pod({"schedulerName": "volcano"})
	some finding in platform_restriction.findings with input as given with data.profile as _profile
	finding.details == ["Policy: one-scheduler."]
}

test_admits_the_default_scheduler if {
	given := _pod({"schedulerName": "default-scheduler"})
	platform_restriction.findings == set() with input as given with data.profile as _profile
}

_profile := {"name": "prod", "admission": {"customSchedulers": {"policy": "one-scheduler"}}}

_pod(spec) := {
	"object": {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}},
	"namespace": "default",
	"workload": {"path": ["spec"], "pod": {"spec": spec}},
}
