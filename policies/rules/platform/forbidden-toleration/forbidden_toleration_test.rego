package archlint.rules.platform.forbidden_toleration_test

import data.archlint.rules.platform.forbidden_toleration

test_refuses_a_listed_key if {
	given := _pod({"tolerations": [{"key": "other"}, {"key": "own"}]})
	some finding in forbidden_toleration.findings with input as given with data.profile as _profile
	finding.path == ["spec", "tolerations", 1]
}

test_admits_another_key if {
	given := _pod({"tolerations": [{"key": "other", "operator": "Exists"}]})
	forbidden_toleration.findings == set() with input as given with data.profile as _profile
}

_profile := {"name": "prod", "admission": {"forbiddenTolerations": {"keys": ["own"], "wildcard": true}}}

_pod(spec) := {
	"object": {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}},
	"namespace": "default",
	"workload": {"path": ["spec"], "pod": {"spec": spec}},
}
