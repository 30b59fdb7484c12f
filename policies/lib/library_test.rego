# METADATA
# description: What docs/custom-policies.md promises to custom policies.
package archlint.lib.library_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.lib.labels
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.quantity
import data.archlint.lib.taints
import data.archlint.lib.words

test_placement if {
	profile := fixtures.profile([{"otherLabels": "any"}, {"name": "gpu", "taints": [fixtures.taint]}])
	call := fixtures.workload({"nodeSelector": {"disk": "ssd"}}, {})
	[result, reachable] := [placement.result, placement.reachable] with input as call with data.profile as profile
	result == {"pools": ["main"], "replicas": {"wanted": 1, "fit": 1}, "verdict": "fits"}
	reachable == [{"pool": "main", "os": "linux", "arch": "arm64", "certain": false}]
}

test_pod if {
	spec := {"containers": [{"name": "app"}], "initContainers": [{"name": "setup"}], "tolerations": [fixtures.taint]}
	call := fixtures.workload(spec, {"fieldPaths": {"tolerations": ["elsewhere"]}})
	[containers, path, effective] := [pod.containers, pod.path_to(["tolerations", 0]), pod.spec] with input as call
	containers == [
		{"container": {"name": "setup"}, "path": ["spec", "initContainers", 0], "init": true},
		{"container": {"name": "app"}, "path": ["spec", "containers", 0], "init": false},
	]
	path == ["elsewhere", 0]
	effective.tolerations[0] == fixtures.taint
}

test_quantities if {
	[quantity.milli(value) | some value in ["1.5", 2, "1Ki", "1e3", "100u"]] == [1500, 2000, 1024000, 1000000, 1]
	[quantity.milli(value) | some value in ["", "1GB", "Mi", null, true]] == []
	quantity.compare("1Gi", "1G") > 0
}

test_matching if {
	taints.tolerates({"operator": "Exists"}, fixtures.taint)
	not taints.tolerates({"key": "gpu", "value": "yes"}, fixtures.taint)
	labels.match(labels.selector({"matchLabels": {"app": "web"}}), {"app": "web", "tier": "front"})
	not labels.match(labels.selector({"matchExpressions": [{"key": "app", "operator": "Exists"}]}), {})
}

test_words if {
	call := {"object": {"kind": "Job", "metadata": {"name": "migrate"}}, "hook": {"events": ["pre-upgrade"]}}
	words.subject == "Job migrate (pre-upgrade hook)" with input as call
	words.list({"c", "a", "b"}) == "a, b and c"
}
