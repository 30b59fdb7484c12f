package archlint.rules.platform.platform_advisory_test

import data.archlint.rules.platform.platform_advisory

test_notes_a_wildcard_for_one_effect if {
	given := _pod({"tolerations": [{"operator": "Exists", "effect": "NoSchedule"}]})
	some finding in platform_advisory.findings with input as given with data.profile as _profile
	finding.rejects == false
}

test_leaves_a_certain_refusal_to_its_own_rule if {
	given := _pod({"tolerations": [{"operator": "Exists"}]})
	platform_advisory.findings == set() with input as given with data.profile as _profile
}

_profile := {"name": "prod", "admission": {"forbiddenTolerations": {"keys": ["own"], "wildcard": true}}}

_pod(spec) := {
	"object": {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}},
	"namespace": "default",
	"workload": {"path": ["spec"], "pod": {"spec": spec}},
}
