package archlint.lib.validity

import data.archlint.lib.labels
import data.archlint.lib.quantity

# What Deployments, Jobs and the like ask of their selectors, their pods and their updates.

_lasting := _all_of(["DaemonSetSpec", "DeploymentSpec", "ReplicaSetSpec", "StatefulSetSpec"])

_object_faults contains _refusal(node, ["selector"], "is empty", "Select the labels of the pod template.") if {
	some node in _lasting
	selector := _child(node, ["selector"])
	is_object(selector.value)
	not _has(selector, "matchLabels")
	not _has(selector, "matchExpressions")
	not _has_stray(selector)
}

_object_faults contains _refusal(node, keys, problem, "Give the template and the selector the same label.") if {
	some [node, field] in _label_selectors
	some key, wanted in object.get(node.value, field, {})
	is_string(wanted)
	found := object.get(_template_labels(node), key, false)
	not found in {wanted, null}
	keys := array.concat(field, [key])
	problem := $"is {_quoted(wanted)}, and the pod template {_label_found(found)}"
}

_object_faults contains _refusal(node, keys, "does not match the labels of the pod template", advice) if {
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

_object_faults contains _refusal(node, ["selector"], "is set, which needs manualSelector: true", advice) if {
	some node in _all("JobSpec")
	count(node.value.selector.matchLabels) > 0
	not node.value.manualSelector
	_is_unselected(node)
	advice := "Remove it: a Job is given a selector of its own."
}

_object_faults contains _replacing(_unsupported(_pod, ["restartPolicy"], ["Always"]), "Always") if {
	_kind in {"DaemonSet", "Deployment", "ReplicaSet", "ReplicationController", "StatefulSet"}
	_pod.value.restartPolicy in {"Never", "OnFailure"}
}

_object_faults contains _forbidden(_pod, "activeDeadlineSeconds", $"a {_kind}") if {
	_kind in {"DaemonSet", "Deployment", "ReplicaSet", "ReplicationController", "StatefulSet"}
	is_number(_pod.value.activeDeadlineSeconds)
}

_object_faults contains _refusal(_pod, ["restartPolicy"], "must be Never or OnFailure in a Job", advice) if {
	_kind in {"CronJob", "Job"}
	_has(_pod, "containers")
	_text(_pod, "restartPolicy") in {"", "Always"}
	advice := "Set it to either."
}

_object_faults contains _refusal(_pod, ["restartPolicy"], "must be Never beside a podFailurePolicy", "Use Never.") if {
	_pod.value.restartPolicy == "OnFailure"
	some node in _all("JobSpec")
	node.value.podFailurePolicy
}

_object_faults contains _needed(node, "completions", "completionMode Indexed") if {
	some node in _all("JobSpec")
	node.value.completionMode == "Indexed"
	node.value.parallelism
	not node.value.completions
}

_object_faults contains _refusal(node, [field], "is set, which needs completionMode Indexed", advice) if {
	some node in _all("JobSpec")
	_text(node, "completionMode") != "Indexed"
	some field in ["backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"]
	node.value[field]
	advice := "Remove it, or set that mode."
}

_object_faults contains _refusal(node, ["containerName"], "names no container of the pod", "Name one that it has.") if {
	some node in _all("PodFailurePolicyOnExitCodesRequirement")
	names := {container.value.name | some container in _nodes.Container}
	not null in names
	node.value.containerName
	not node.value.containerName in names
}

_object_faults contains _refusal(node, ["progressDeadlineSeconds"], "must be above minReadySeconds", advice) if {
	some node in _all("DeploymentSpec")
	object.get(node.value, "progressDeadlineSeconds", 600) <= object.get(node.value, "minReadySeconds", 0)
	advice := "Raise it. It is 600 unless it is set."
}

_object_faults contains _forbidden(node, "rollingUpdate", $"type {node.value.type}") if {
	some node in _all_of(["DeploymentStrategy", "StatefulSetUpdateStrategy"])
	node.value.type in {"OnDelete", "Recreate"}
	node.value.rollingUpdate
}

_object_faults contains _refusal(node, [field], problem, "Write a whole number without quotes, or 0% to 100%.") if {
	some node in array.concat(_rolling, _all("PodDisruptionBudgetSpec"))
	some field in ["maxSurge", "maxUnavailable", "minAvailable"]
	bound := node.value[field]
	not _is_bound(bound, [node.type, field] == ["RollingUpdateDeployment", "maxSurge"])
	problem := $"is {_quoted(bound)}, which is neither a count nor a percentage"
}

_object_faults contains _refusal(node, ["maxUnavailable"], "is 0, and so is maxSurge", "Raise one of the two.") if {
	some node in _rolling
	_size(node.value.maxUnavailable) == 0
	_size(object.get(node.value, "maxSurge", {true: 0, false: 1}[_kind == "DaemonSet"])) == 0
}

_object_faults contains _refusal(node, ["maxSurge"], "is set, which needs maxUnavailable: 0", advice) if {
	_kind == "DaemonSet"
	some node in _rolling
	_size(node.value.maxSurge) > 0
	_size(object.get(node.value, "maxUnavailable", 1)) > 0
	advice := "Make one of them 0."
}

_object_faults contains _missing(_child(claim, ["metadata"]), "name") if {
	some node in _all("StatefulSetSpec")
	some claim in _items(node, "volumeClaimTemplates")
	is_object(claim.value.metadata)
	not _has(_child(claim, ["metadata"]), "name")
}

_object_faults contains _misspelled(claim, ["metadata", "name"], name, "Word") if {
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

# The server takes a Job's selector only if that matches the labels which it adds itself.
_is_unselected(node) if {
	some key, _ in node.value.selector.matchLabels
	not trim_prefix(key, "batch.kubernetes.io/") in {"controller-uid", "job-name"}
}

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
