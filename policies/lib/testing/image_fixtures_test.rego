# METADATA
# description: What the tests of the image rules are given.
package archlint.lib.image_fixtures_test

amd64 := {"os": "linux", "arch": "amd64"}

arm64 := {"os": "linux", "arch": "arm64"}

x86_image := {"status": "known", "platforms": [amd64]}

multi_arch_image := {"status": "known", "platforms": [amd64, arm64]}

pinned := {"nodeSelector": {"kubernetes.io/arch": "amd64"}}

cluster := {"name": "mixed", "pools": [_pool(amd64), _pool(arm64)]}

pod(answer, spec) := {
	"object": {"kind": "Pod", "metadata": {"name": "app"}},
	"workload": {
		"controller": "pod",
		"replicas": 1,
		"path": ["spec"],
		"fieldPaths": {},
		"pod": {"labels": {}, "annotations": {}, "spec": object.union(spec, {"containers": [_container]})},
		"images": [object.union(_use, answer)],
		"spawned": [],
	},
}

_container := {"name": "main", "image": "example.com/app:1"}

_use := {
	"reference": "example.com/app:1",
	"registry": "example.com",
	"repository": "example.com/app",
	"container": "main",
	"path": ["spec", "containers", 0, "image"],
}

_pool(platform) := {
	"name": platform.arch,
	"platforms": [platform],
	"zones": [],
	"labels": {},
	"requirements": [],
	"otherLabels": "none",
	"taints": [],
	"daemonSets": true,
}
