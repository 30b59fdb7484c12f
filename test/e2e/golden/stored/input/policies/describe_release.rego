# METADATA
# title: What a policy sees of a release
# description: Prints the documented input and data, so that a change to either shows.
# custom:
#   level: error
package archlint.rules.team.describe_release

import data.team.show

release_findings contains finding if {
	some service in input.objects
	service.kind == "Service"
	service.name in {"web", "first"}
	finding := {
		"message": $"The release in {data.release.namespace} is described",
		"object": {"kind": service.kind, "namespace": service.namespace, "name": service.name},
		"path": ["spec", "selector"],
		"details": array.flatten([
			show.fields("input", input, ["version"]),
			show.each("objects", input.objects, ["apiVersion", "kind", "namespace", "name"]),
			show.each("workloads", input.workloads, ["apiVersion", "kind", "namespace", "name", "part", "controller", "replicas", "hook", "path", "labels"]),
			sort([$"placement of {workload.name}: {show.only(workload.placement, ["pools", "replicas", "verdict"])}" | some workload in input.workloads]),
			classes,
			services,
			issuers,
			show.each("daemonSets", data.release.daemonSets, ["nodeSelector", "affinity"]),
		]),
	}
}

release_findings contains {"message": "The profile is described", "level": "notice", "details": details} if {
	data.release.namespace == "shop"
	details := array.concat(
		show.fields("profile", data.profile, ["name", "kubernetesVersion", "priorityClasses", "runtimeClasses", "storageClasses"]),
		show.each("pools", data.profile.pools, ["name", "platforms", "nodes", "zones", "labels", "otherLabels", "taints", "allocatable", "reserved", "daemonSets"]),
	)
}

classes := sort([$"{kind} {name}: {show.only(class, ["hook"])}" |
	some kind in ["priorityClasses", "runtimeClasses", "storageClasses"]
	some name, class in data.release[kind]
])

services := sort([line |
	some namespace, selectors in data.release.services
	some selector, list in selectors
	some line in show.each($"services in {namespace} for {selector}", list, ["name", "type", "headless", "ports"])
])

issuers := sort([line |
	some name, solvers in data.release.issuers
	some line in show.each($"solvers of {name}", solvers, ["spec"])
])
