package archlint.rules.operators.arch_specific_download_test

import data.archlint.rules.operators.arch_specific_download as rule

test_binary_for_another_arch if {
	given := _input("amd64")
	some finding in rule.findings with input as given with data.profile as _profile
	finding.label == "for amd64 only"
}

test_binary_for_this_arch if {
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
	"workload": {"controller": "pod", "path": ["spec"], "pod": {"spec": {}}, "downloads": [{
		"url": "https://example.com/tool",
		"file": "tool",
		"arch": arch,
		"container": "main",
		"path": [],
	}]},
}
