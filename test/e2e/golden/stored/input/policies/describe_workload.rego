# METADATA
# title: What a policy sees of a workload
# description: Prints the documented input and library, so that a change to either shows.
# custom:
#   level: notice
#   advice: Nothing to do.
package archlint.rules.team.describe_workload

import data.archlint.lib.labels
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.quantity
import data.archlint.lib.taints
import data.archlint.lib.words
import data.team.show

findings contains {"message": $"{words.subject} is described", "path": pod.path_to(["containers"]), "details": details} if {
	input.workload
	details := array.flatten([
		show.fields("input", input, ["version", "namespace", "hook"]),
		show.fields("object", input.object, ["apiVersion", "kind"]),
		show.fields("workload", input.workload, ["apiVersion", "kind", "namespace", "name", "part", "controller", "replicas", "hook", "path"]),
		show.fields("workload.pod", input.workload.pod, ["labels", "annotations"]),
		show.fields("workload.pod.spec", input.workload.pod.spec, ["nodeSelector", "tolerations"]),
		show.each("workload.images", input.workload.images, ["reference", "container", "path", "status", "platforms"]),
		show.fields("placement.result", placement.result, ["pools", "replicas", "verdict"]),
		show.each("placement.reachable", placement.reachable, ["pool", "os", "arch", "variant", "osVersion", "certain"]),
		show.fields("pod.spec", pod.spec, ["tolerations", "containers"]),
		show.each("pod.containers", pod.containers, ["path", "init"]),
		[
			$"containers: {words.list([item.container.name | some item in pod.containers])}",
			$"tolerated: {words.list(tolerated)}",
			$"selectors met: {words.list(selectors_met)}",
		],
	])
}

findings contains finding if {
	some item in pod.containers
	memory := item.container.resources.requests.memory
	quantity.compare(memory, "1Mi") < 0
	finding := {
		"message": $"{item.container.name} asks for {quantity.milli(memory)} thousandths of a byte",
		"path": array.concat(item.path, ["resources", "requests", "memory"]),
		"image": item.container.image,
		"key": "memory",
		"advice": "Ask for more.",
	}
}

findings contains {"message": $"{words.subject} has these knobs", "key": "knobs", "details": [show.text(knobs)]} if {
	knobs := input.workload.knobs
}

tolerated contains taint.key if {
	some pool in data.profile.pools
	some taint in pool.taints
	some toleration in pod.spec.tolerations
	taints.tolerates(toleration, taint)
}

selectors_met contains name if {
	some name, selector in {
		"web": {"matchLabels": {"app": "web"}},
		"any app": {"matchExpressions": [{"key": "app", "operator": "Exists"}]},
		"not web": {"matchExpressions": [{"key": "app", "operator": "NotIn", "values": ["web"]}]},
	}
	labels.match(labels.selector(selector), input.workload.pod.labels)
}
