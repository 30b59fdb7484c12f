# METADATA
# description: What the API server makes of a pod's placement, image and resource fields.
package archlint.lib.validity

import data.archlint.lib.pod

# METADATA
# scope: document
# description: Holds when a placement field is invalid, so that where the pod would go is not worth judging.
default placement_invalid := false

placement_invalid if {
	some fault in _faults
	fault.effect != "fails"
	_bears_on_placement(fault)
}

# METADATA
# description: |
#   Each invalid field, as {path, keys, effect, problem, advice} and, where one is evident, its `replacement`.
#   `effect` is "refused" (the object), "pods-refused" (only its pods), "dropped" or "fails" (accepted, and cannot run).
faults contains object.union({"path": pod.path_to(fault.keys)}, fault) if some fault in _faults

_bears_on_placement(fault) if {
	fault.effect != "dropped"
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

# `keys` lead from the pod's spec to the field, and `problem` completes a sentence that starts with its name.
_fault(effect, keys, problem, advice) := {"effect": effect, "keys": keys, "problem": problem, "advice": advice}

_refusal(node, keys, problem, advice) := _fault("refused", array.concat(node.keys, keys), problem, advice)

_replacing(fault, value) := object.union(fault, {"replacement": value})

_quoted(value) := json.marshal(value)
