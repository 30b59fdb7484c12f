package archlint.lib.validity

import data.archlint.lib.quantity
import data.archlint.lib.version

# Autoscalers, priorities, quotas and limit ranges.

_scalers := _all_of(["HorizontalPodAutoscalerSpec", "autoscaling.v1.HorizontalPodAutoscalerSpec"])

_object_faults contains _refusal(node, ["maxReplicas"], problem, "Raise it, or lower minReplicas.") if {
	some node in _scalers
	node.value.maxReplicas > 0
	node.value.maxReplicas < node.value.minReplicas
	problem := $"is {node.value.maxReplicas}, below minReplicas of {node.value.minReplicas}"
}

# With a feature gate, a metric from outside the pods can wake them.
_object_faults contains _refusal(node, ["minReplicas"], "is 0, which needs an Object or External metric", "Use 1.") if {
	some node in _scalers
	node.value.minReplicas == 0
	count([metric | some metric in node.value.metrics; metric.type in {"External", "Object", null}]) == 0
}

_object_faults contains _refusal(target, ["apiVersion"], "names no API group", advice) if {
	version.minor >= 34
	some node in _scalers
	target := _child(node, ["scaleTargetRef"])
	_has(target, "kind")
	target.value.kind != "ReplicationController"
	contains(_text(target, "apiVersion"), "/") == false
	advice := "Write apps/v1, or the target's own."
}

_object_faults contains _refusal(node, ["policies"], "is empty", "Add a policy, or leave the list out.") if {
	some node in _all("HPAScalingRules")
	node.value.policies == []
	not node.value.tolerance
}

_object_faults contains _unsupported(node, ["type"], choices) if {
	some node in _all("LimitRangeItem")
	_has(node, "type")
	not contains(node.value.type, "/")
	choices := ["Container", "PersistentVolumeClaim", "Pod"]
	not node.value.type in choices
}

_object_faults contains _forbidden(node, field, "type Pod") if {
	some node in _all("LimitRangeItem")
	node.value.type == "Pod"
	some field in ["default", "defaultRequest"]
	_has(node, field)
}

_object_faults contains _refusal(node, ["limits", i, "type"], $"is {_quoted(type)} a second time", advice) if {
	some node in _all("LimitRangeSpec")
	some i, type in _repeats([object.get(item, "type", "") | some item in node.value.limits])
	advice := "Merge the two."
}

_object_faults contains _refusal(node, ["hard", name], "is not a resource that a quota can limit", advice) if {
	some node in _all("ResourceQuotaSpec")
	some name, _ in node.value.hard
	not contains(name, "/")
	not contains(name, "hugepages-")
	not name in _quota_resources
	advice := "Use a name such as requests.cpu, limits.memory or pods, or count/RESOURCE.GROUP."
}

_object_faults contains _needed(node, field, $"type {node.value.type}") if {
	some node in _all("MetricSpec")
	field := _metric_fields[node.value.type]
	not node.value[field]
}

_object_faults contains _forbidden(node, field, $"type {node.value.type}") if {
	some node in _all("MetricSpec")
	node.value[_metric_fields[node.value.type]]
	some type, field in _metric_fields
	type != node.value.type
	node.value[field]
}

_object_faults contains _refusal(node, [fields[0]], "is missing, so the metric has no target", $"Set {fields[0]}.") if {
	some node in _all("MetricTarget")
	fields := _target_fields[node.keys[count(node.keys) - 2]]
	count([field | some field in fields; node.value[field]]) == 0
}

_object_faults contains _refusal(node, ["averageValue"], $"is set beside {other}", "Keep one of the two.") if {
	some node in _all("MetricTarget")
	node.value.averageValue
	source := node.keys[count(node.keys) - 2]
	other := {"containerResource": "averageUtilization", "external": "value", "resource": "averageUtilization"}[source]
	node.value[other]
}

_object_faults contains _refusal(node, ["value"], "is above what a class of your own may have", advice) if {
	not _name in {"system-cluster-critical", "system-node-critical"}
	some node in _all("PriorityClass")
	node.value.value > 1000000000
	advice := "Use 1000000000 or less."
}

_object_faults contains _refusal(_metadata, ["name"], "starts with system-, which is reserved", "Rename it.") if {
	_kind == "PriorityClass"
	startswith(_name, "system-")
	not _name in {"system-cluster-critical", "system-node-critical"}
}

_object_faults contains _refusal(node, [lower_bound, name], $"is above {upper_bound}", "Lower it, or raise that.") if {
	some node in _all("LimitRangeItem")
	order := ["min", "defaultRequest", "default", "max"]
	some i, lower_bound in order
	some name, amount in node.value[lower_bound]
	some upper_bound in array.slice(order, i + 1, 4)
	quantity.compare(amount, node.value[upper_bound][name]) > 0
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

_quota_resources := {
	"configmaps", "cpu", "ephemeral-storage", "limits.cpu", "limits.ephemeral-storage", "limits.memory", "memory",
	"persistentvolumeclaims", "pods", "replicationcontrollers", "requests.cpu", "requests.ephemeral-storage",
	"requests.memory", "requests.storage", "resourcequotas", "secrets", "services", "services.loadbalancers",
	"services.nodeports", "storage",
}
