# METADATA
# description: Inputs for the tests of the placement and capacity rules.
package archlint.lib.fixtures_test

# METADATA
# description: A profile with one pool for each set of changes to two plain arm64 nodes.
profile(changes) := {"name": "test", "pools": [object.union(_pool, change) | some change in changes]}

# METADATA
# description: The input for a Deployment of one replica, with changes to the workload.
workload(spec, changes) := {
	"object": {"kind": "Deployment", "metadata": {"name": "app"}},
	"workload": object.union(
		{
			"kind": "Deployment",
			"namespace": "default",
			"controller": "replicated",
			"replicas": 1,
			"path": ["spec"],
			"pod": {"labels": {"app": "app"}, "spec": spec},
			"images": [],
		},
		changes,
	),
}

taint := {"key": "gpu", "value": "", "effect": "NoSchedule"}

host_port := {"containers": [{"name": "app", "image": "app:1", "ports": [{"containerPort": 80, "hostPort": 80}]}]}

_pool := {
	"name": "main",
	"platforms": [{"os": "linux", "arch": "arm64"}],
	"nodes": {"min": 2, "max": 2},
	"zones": [],
	"labels": {},
	"requirements": [],
	"otherLabels": "none",
	"taints": [],
	"reserved": false,
	"daemonSets": true,
}
