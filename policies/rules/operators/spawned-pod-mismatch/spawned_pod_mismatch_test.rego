package archlint.rules.operators.spawned_pod_mismatch_test

import data.archlint.rules.operators.spawned_pod_mismatch as rule

test_sidecar_without_a_build if {
	given := _input("amd64")
	some finding in rule.findings with input as given with data.profile as _profile
	finding.label == "no linux/arm64 build"
}

test_sidecar_with_a_build if {
	given := _input("arm64")
	count(rule.findings) == 0 with input as given with data.profile as _profile
}

_profile := {"name": "prod", "pools": [{
	"name": "arm",
	"platforms": [{"os": "linux", "arch": "arm64"}],
	"zones": [],
	"labels": {},
	"requirements": [],
	"otherLabels": "none",
	"taints": [],
}]}

_input(arch) := {
	"object": {"kind": "Pod", "metadata": {"name": "web"}},
	"workload": {"controller": "pod", "path": ["spec"], "pod": {"spec": {}}, "spawned": [{
		"name": "the proxy",
		"runs": "sidecar",
		"image": {"reference": "proxy", "path": [], "status": "known", "platforms": [{"os": "linux", "arch": arch}]},
	}]},
}
