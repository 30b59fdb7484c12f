# METADATA
# description: The workload's pod, as the scheduler will see it.
package archlint.lib.pod

import data.archlint.lib.fields
import data.archlint.lib.limit_ranges
import data.archlint.lib.mutation

# METADATA
# description: The spec after what Kubernetes and the platform add to it.
spec := limit_ranges.with_defaults(mutation.without_assumed_limits(submitted), limit_ranges.sure_defaults)

# METADATA
# description: The same before a LimitRange has filled in resources, and with each limit that the platform may set.
submitted := admitted(_from_controller)

# METADATA
# description: Any pod's spec after admission. Additions follow what was rendered, so indexes stay true.
admitted(rendered) := mutation.apply(_tolerating(_with_runtime_class(rendered), _default_tolerations))

# METADATA
# description: The containers as rendered, init containers first, each with its keys into the object.
containers := [{"container": container, "path": path_to([field, i]), "init": field == "initContainers"} |
	some field in ["initContainers", "containers"]
	some i, container in fields.list(input.workload.pod.spec, field)
	is_object(container)
]

# METADATA
# description: Turns keys into the pod's spec into keys into the object.
path_to(keys) := array.concat(input.workload.fieldPaths[keys[0]], array.slice(keys, 1, count(keys))) if {
	input.workload.fieldPaths[keys[0]]
} else := array.concat(input.workload.path, keys)

# METADATA
# description: The same for keys into the pod's metadata.
metadata_path(keys) := array.flatten([template, "metadata", keys]) if {
	template := array.slice(input.workload.path, 0, count(input.workload.path) - 1)
}

# METADATA
# description: Keys into the object, to the value that a node requirement asks for.
requirement_path(requirement) := path_to(["runtimeClassName"]) if {
	from_runtime_class(requirement)
} else := path_to(array.concat(requirement.path, ["values", 0])) if {
	requirement.path[0] == "affinity"
	count(requirement.values) == 1
} else := path_to(requirement.path)

# METADATA
# description: Holds for a node requirement that the pod's RuntimeClass adds.
from_runtime_class(requirement) if {
	requirement.path[0] == "nodeSelector"
	not requirement.path[1] in object.keys(fields.map(input.workload.pod.spec, "nodeSelector"))
}

is_daemon if input.workload.controller == "daemon"

_from_controller := _tolerating(input.workload.pod.spec, _daemon_tolerations) if is_daemon

else := input.workload.pod.spec

_default_tolerations := [
	{"key": "node.kubernetes.io/not-ready", "operator": "Exists", "effect": "NoExecute"},
	{"key": "node.kubernetes.io/unreachable", "operator": "Exists", "effect": "NoExecute"},
]

_daemon_tolerations := [{"key": $"node.kubernetes.io/{condition}", "operator": "Exists", "effect": "NoSchedule"} |
	some condition in array.concat(
		["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"],
		["network-unavailable" | input.workload.pod.spec.hostNetwork == true],
	)
]

_tolerating(base, more) := object.union(base, {"tolerations": array.concat(fields.list(base, "tolerations"), more)})

_with_runtime_class(base) := object.union(tolerant, additions) if {
	class := data.release.runtimeClasses[base.runtimeClassName]
	tolerant := _tolerating(base, fields.list(class, ["scheduling", "tolerations"]))
	additions := {
		"nodeSelector": fields.map(class, ["scheduling", "nodeSelector"]),
		"overhead": fields.map(class, ["overhead", "podFixed"]),
	}
} else := base
