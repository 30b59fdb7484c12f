package archlint.lib.validity

import data.archlint.lib.quantity

# Quotas, limit ranges and priority classes.

_object_faults contains fault if {
	input.object.kind in {"LimitRange", "PriorityClass", "ResourceQuota"}
	some fault in _quota_faults
}

_quota_faults contains _unsupported(node, ["type"], choices) if {
	some node in _all("LimitRangeItem")
	_has(node, "type")
	not contains(node.value.type, "/")
	choices := ["Container", "PersistentVolumeClaim", "Pod"]
	not node.value.type in choices
}

_quota_faults contains _forbidden(node, field, "type Pod") if {
	some node in _all("LimitRangeItem")
	node.value.type == "Pod"
	some field in ["default", "defaultRequest"]
	_has(node, field)
}

_quota_faults contains _refusal(node, ["limits", i, "type"], $"is {_quoted(type)} a second time", advice) if {
	some node in _all("LimitRangeSpec")
	some i, type in _repeats([object.get(item, "type", "") | some item in node.value.limits])
	advice := "Merge the two."
}

_quota_faults contains _refusal(node, ["hard", name], "is not a resource that a quota can limit", advice) if {
	some node in _all("ResourceQuotaSpec")
	some name, _ in node.value.hard
	not contains(name, "/")
	not contains(name, "hugepages-")
	not name in _quota_resources
	advice := "Use a name such as requests.cpu, limits.memory or pods, or count/RESOURCE.GROUP."
}

_quota_faults contains _refusal(node, ["value"], "is too high for a user-defined PriorityClass", advice) if {
	not _name in _built_in_priorities
	some node in _all("PriorityClass")
	node.value.value > 1000000000
	advice := "Use 1000000000 or less."
}

_quota_faults contains _refusal(_metadata, ["name"], "starts with system-, which is reserved", "Rename it.") if {
	_kind == "PriorityClass"
	startswith(_name, "system-")
	not _name in _built_in_priorities
}

_quota_faults contains _refusal(node, [lower_bound, name], $"is above {upper_bound}", advice) if {
	some node in _all("LimitRangeItem")
	order := ["min", "defaultRequest", "default", "max"]
	some i, lower_bound in order
	some name, amount in node.value[lower_bound]
	some upper_bound in array.slice(order, i + 1, 4)
	quantity.compare(amount, node.value[upper_bound][name]) > 0
	advice := $"Lower it, or raise {upper_bound}."
}

_built_in_priorities := {"system-cluster-critical", "system-node-critical"}

_quota_resources := {
	"configmaps", "cpu", "ephemeral-storage", "limits.cpu", "limits.ephemeral-storage", "limits.memory", "memory",
	"persistentvolumeclaims", "pods", "replicationcontrollers", "requests.cpu", "requests.ephemeral-storage",
	"requests.memory", "requests.storage", "resourcequotas", "secrets", "services", "services.loadbalancers",
	"services.nodeports", "storage",
}
