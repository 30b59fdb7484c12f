package archlint.lib.validity

import data.archlint.lib.labels
import data.archlint.lib.quantity

# What Deployments and the like ask of their selectors, their pods and their updates.

_controller_kinds := {"DaemonSet", "Deployment", "ReplicaSet", "ReplicationController", "StatefulSet"}

_lasting := _all_of(["DaemonSetSpec", "DeploymentSpec", "ReplicaSetSpec", "StatefulSetSpec"])

_object_faults contains fault if {
	input.object.kind in (_controller_kinds | {"PodDisruptionBudget"})
	some fault in _controller_faults
}

_controller_faults contains _refusal(node, ["selector"], "is empty", "Select the labels of the pod template.") if {
	some node in _lasting
	selector := _child(node, ["selector"])
	is_object(selector.value)
	not _has(selector, "matchLabels")
	not _has(selector, "matchExpressions")
	not _has_stray(selector)
}

_controller_faults contains _refusal(node, keys, problem, "Give the template and the selector the same label.") if {
	some [node, field] in _label_selectors
	some key, wanted in object.get(node.value, field, {})
	is_string(wanted)
	found := object.get(_template_labels(node), key, false)
	not found in {wanted, null}
	keys := array.concat(field, [key])
	problem := $"is {_quoted(wanted)}, and the pod template {_label_found(found)}"
}

_controller_faults contains _refusal(node, keys, "does not match the labels of the pod template", advice) if {
	some node in _lasting
	some i, expression in node.value.selector.matchExpressions
	expression.operator in {"In", "NotIn", "Exists", "DoesNotExist"}
	not null in expression
	own := _template_labels(node)
	not null in own
	not labels.match([labels.requirement(expression)], own)
	keys := ["selector", "matchExpressions", i]
	advice := "Give the template a label that it selects."
}

_controller_faults contains _replacing(_unsupported(_pod, ["restartPolicy"], ["Always"]), "Always") if {
	_kind in _controller_kinds
	_pod.value.restartPolicy in {"Never", "OnFailure"}
}

_controller_faults contains _forbidden(_pod, "activeDeadlineSeconds", $"a {_kind}") if {
	_kind in _controller_kinds
	is_number(_pod.value.activeDeadlineSeconds)
}

_controller_faults contains _refusal(node, ["progressDeadlineSeconds"], "must be above minReadySeconds", advice) if {
	some node in _all("DeploymentSpec")
	object.get(node.value, "progressDeadlineSeconds", 600) <= object.get(node.value, "minReadySeconds", 0)
	advice := "Raise it. It is 600 unless it is set."
}

_controller_faults contains _forbidden(node, "rollingUpdate", $"type {node.value.type}") if {
	some node in _all_of(["DeploymentStrategy", "StatefulSetUpdateStrategy"])
	node.value.type in {"OnDelete", "Recreate"}
	node.value.rollingUpdate
}

_controller_faults contains _refusal(node, [field], problem, "Write a whole number without quotes, or 0% to 100%.") if {
	some node in array.concat(_rolling, _all("PodDisruptionBudgetSpec"))
	some field in ["maxSurge", "maxUnavailable", "minAvailable"]
	bound := node.value[field]
	not _is_bound(bound, [node.type, field] == ["RollingUpdateDeployment", "maxSurge"])
	problem := $"is {_quoted(bound)}, which is neither a count nor a percentage"
}

_controller_faults contains _refusal(node, ["maxUnavailable"], "is 0, and so is maxSurge", "Raise one of the two.") if {
	some node in _rolling
	_size(node.value.maxUnavailable) == 0
	_size(object.get(node.value, "maxSurge", {true: 0, false: 1}[_kind == "DaemonSet"])) == 0
}

_controller_faults contains _refusal(node, ["maxSurge"], "is set, which needs maxUnavailable: 0", advice) if {
	_kind == "DaemonSet"
	some node in _rolling
	_size(node.value.maxSurge) > 0
	_size(object.get(node.value, "maxUnavailable", 1)) > 0
	advice := "Make one of them 0."
}

_controller_faults contains _missing(_child(claim, ["metadata"]), "name") if {
	some node in _all("StatefulSetSpec")
	some claim in _items(node, "volumeClaimTemplates")
	is_object(claim.value.metadata)
	not _has(_child(claim, ["metadata"]), "name")
}

_controller_faults contains _misspelled(claim, ["metadata", "name"], name, "Word") if {
	some node in _all("StatefulSetSpec")
	some claim in _items(node, "volumeClaimTemplates")
	name := claim.value.metadata.name
	count(name) > 0
	not _spells("Word", name)
}

_pod := {"keys": ["pod"], "value": input.decoded.stored.pod}

_label_selectors contains [node, ["selector", "matchLabels"]] if some node in _lasting

_label_selectors contains [node, ["selector"]] if some node in _all("ReplicationControllerSpec")

_template_labels(node) := own if {
	own := object.get(node.value.template.metadata, "labels", {})
	is_object(own)
}

_label_found(false) := "has no such label"

_label_found(value) := $"has {_quoted(value)}" if is_string(value)

# The server ignores a DaemonSet's bounds under OnDelete.
_rolling := [node |
	some node in _all_of(["RollingUpdateDeployment", "RollingUpdateDaemonSet"])
	object.get(_at(array.slice(node.keys, 0, count(node.keys) - 1)), "type", "") in {"", "RollingUpdate"}
]

_size(bound) := bound if is_number(bound)

else := quantity.integer(trim_suffix(bound, "%"))

_is_bound(bound, _) if {
	is_number(bound)
	bound >= 0
}

_is_bound(bound, may_exceed) if {
	endswith(bound, "%")
	_is_up_to(trim_suffix(bound, "%"), {true: _endless, false: 100}[may_exceed])
}
