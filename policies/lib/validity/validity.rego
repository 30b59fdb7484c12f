# METADATA
# description: |
#   What the API server makes of an object's fields. `input.decoded` has the faults that a schema shows, and says where
#   each built-in type stands. The other files of this package add the checks that no schema holds.
#
#   They add to `_faults`, which may lie in a pod that an operator completes, or to `_object_faults`. A file whose
#   checks concern only some objects keeps them in a set of its own behind one guard, so that other objects skip them.
package archlint.lib.validity

import data.archlint.lib.pod
import data.archlint.lib.version

# METADATA
# scope: document
# description: Holds when a placement field is invalid, so that where the pod would go is not worth judging.
default placement_invalid := false

placement_invalid if {
	some fault in _reported
	fault.keys[0] == "pod"
	not fault.effect in {"fails", "doubtful", "not-applied"}
	_bears_on_placement(fault)
}

# METADATA
# description: |
#   Each invalid field, as {path, keys, effect, problem, advice}, and perhaps a `level`, a `replacement` or `removable`.
#   `keys` start with "pod" or "object". `effect` is "refused" (the object), "pods-refused" (only its pods), "unknown"
#   (refused by a strict client), "not-applied" (refused by server-side apply), "dropped", "fails" (accepted, and cannot
#   run) or "doubtful".
faults contains object.union({"path": _path(fault.keys)}, fault) if some fault in (_reported | _object_faults)

_path(keys) := pod.path_to(_rest(keys)) if {
	keys[0] == "pod"
	count(keys) > 1
} else := input.workload.path if {
	keys == ["pod"]
} else := _rest(keys)

# A profile that states no version is before none.
_is_before(minor) if version.minor < minor

_rest(keys) := array.slice(keys, 1, count(keys))

_last(keys) := keys[count(keys) - 1]

_reported contains fault if {
	some fault in _faults
	_is_certain(fault)
	not _is_in_dropped_resources(fault)
}

_is_certain(fault) if fault.keys[0] == "object"

_is_certain(_) if _is_whole_pod

# An operator may complete the rest of its pod, or have fields of its own there.
_is_certain(fault) if fault.keys[1] in _operators_keep

_is_certain(fault) if {
	fault.keys[1] in {"containers", "initContainers"}
	count(fault.keys) <= 3
}

_is_certain(fault) if {
	fault.keys[1] in {"containers", "initContainers"}
	fault.keys[3] in {"image", "imagePullPolicy", "ports", "resources"}
}

_is_certain(fault) if fault.effect == "dropped"

_is_certain(fault) if _last(fault.keys) == "image"

_operators_keep := {
	"affinity", "hostNetwork", "imagePullSecrets", "nodeName", "nodeSelector", "priorityClassName", "resources",
	"runtimeClassName", "schedulerName", "tolerations", "topologySpreadConstraints",
}

_is_whole_pod if {
	_group in {"v1", "apps", "batch", "extensions", "keda.sh"}
	not input.workload.partial
}

_is_whole_pod if [_group, input.workload.kind, input.workload.partial] == ["argoproj.io", "Rollout", false]

_group := split(input.workload.apiVersion, "/")[0]

_is_in_dropped_resources(fault) if {
	array.slice(fault.keys, 0, 2) == ["pod", "resources"]
	_drops_pod_resources
	fault.effect != "dropped"
}

_drops_pod_resources if {
	version.minor < 34
	not input.workload.partial
}

_bears_on_placement(fault) if {
	not fault.effect in {"dropped", "unknown"}
	not "volumes" in fault.keys
	some key in fault.keys
	key in {"resources", "ports"}
}

_bears_on_placement(fault) if {
	some key in array.concat(fault.keys, [fault.meant | fault.meant])
	key in _placement_fields
}

_placement_fields := {
	"affinity", "hostNetwork", "nodeAffinity", "nodeName", "nodeSelector", "podAffinity", "podAntiAffinity",
	"runtimeClassName", "tolerations", "topologySpreadConstraints",
}
