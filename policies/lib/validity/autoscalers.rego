package archlint.lib.validity

import data.archlint.lib.version

_scalers := _all_of(["HorizontalPodAutoscalerSpec", "autoscaling.v1.HorizontalPodAutoscalerSpec"])

_object_faults contains fault if {
	input.object.kind == "HorizontalPodAutoscaler"
	some fault in _scaler_faults
}

_scaler_faults contains _refusal(node, ["maxReplicas"], problem, "Raise it, or lower minReplicas.") if {
	some node in _scalers
	node.value.maxReplicas > 0
	node.value.maxReplicas < node.value.minReplicas
	problem := $"is {node.value.maxReplicas}, below minReplicas of {node.value.minReplicas}"
}

# With a feature gate, a metric from outside the pods can wake them.
_scaler_faults contains _refusal(node, ["minReplicas"], "is 0, which needs an Object or External metric", "Use 1.") if {
	some node in _scalers
	node.value.minReplicas == 0
	count([metric | some metric in node.value.metrics; metric.type in {"External", "Object", null}]) == 0
}

_scaler_faults contains _refusal(target, ["apiVersion"], "names no API group", advice) if {
	version.minor >= 34
	some node in _scalers
	target := _child(node, ["scaleTargetRef"])
	_has(target, "kind")
	target.value.kind != "ReplicationController"
	contains(_text(target, "apiVersion"), "/") == false
	advice := "Write apps/v1, or the target's own."
}

_scaler_faults contains _refusal(node, ["policies"], "is empty", "Add a policy, or leave the list out.") if {
	some node in _all("HPAScalingRules")
	node.value.policies == []
	not node.value.tolerance
}

_scaler_faults contains _needed(node, field, $"type {node.value.type}") if {
	some node in _all("MetricSpec")
	field := _metric_fields[node.value.type]
	not node.value[field]
}

_scaler_faults contains _forbidden(node, field, $"type {node.value.type}") if {
	some node in _all("MetricSpec")
	node.value[_metric_fields[node.value.type]]
	some type, field in _metric_fields
	type != node.value.type
	node.value[field]
}

_scaler_faults contains _refusal(node, [fields[0]], "is missing, so the metric has no target", $"Set {fields[0]}.") if {
	some node in _all("MetricTarget")
	fields := _target_fields[node.keys[count(node.keys) - 2]]
	count([field | some field in fields; node.value[field]]) == 0
}

_scaler_faults contains _refusal(node, ["averageValue"], $"is set beside {other}", "Keep one of the two.") if {
	some node in _all("MetricTarget")
	node.value.averageValue
	source := node.keys[count(node.keys) - 2]
	other := {"containerResource": "averageUtilization", "external": "value", "resource": "averageUtilization"}[source]
	node.value[other]
}

_metric_fields := {
	"ContainerResource": "containerResource",
	"External": "external",
	"Object": "object",
	"Pods": "pods",
	"Resource": "resource",
}

_target_fields := {
	"containerResource": ["averageUtilization", "averageValue"],
	"external": ["value", "averageValue"],
	"object": ["value", "averageValue"],
	"pods": ["averageValue"],
	"resource": ["averageUtilization", "averageValue"],
}
