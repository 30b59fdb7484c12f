package archlint.lib.validity

import data.archlint.lib.fields
import data.archlint.lib.mutation
import data.archlint.lib.quantity
import data.archlint.lib.resources

_faults contains fault if {
	_nodes.PodSpec
	some fault in _amount_faults
}

_amount_faults contains _replacing(_fault("fails", node.keys, problem, $"Write {meant}."), meant) if {
	some node in _nodes.Quantity
	endswith(node.value, "m")
	array.slice(array.reverse(node.keys), 0, 2) == ["memory", "limits"]
	_amounts[node.keys] > 0
	_amounts[node.keys] < 1048576000
	problem := $"is {node.value}, and m means thousandths of a byte"
	meant := $"{trim_right(node.value, "m")}Mi"
}

_amount_faults contains _refusal(demand, ["requests", demand.name], problem, advice) if {
	some demand in _demands
	demand.request > demand.limit
	not _is_lowered(demand)
	problem := $"is {quantity.text(demand.request)}, above its limit of {quantity.text(demand.limit)}"
	advice := "Lower the request, or raise the limit."
}

_amount_faults contains _refusal(demand, ["requests", demand.name], problem, advice) if {
	some demand in _demands
	_is_reserved_whole(demand.name)
	demand.request < object.get(demand, "limit", demand.request + 1)
	problem := "has no equal limit, and this resource cannot be overcommitted"
	advice := "Give it a limit that equals the request."
}

_amount_faults contains _fault("refused", keys, "is a fraction of an extended resource", "Write a whole number.") if {
	some keys, amount in _amounts
	resources.is_extended(_last(keys))
	amount % 1000 != 0
}

_amount_faults contains _fault("refused", keys, "is not a whole number of pages", advice) if {
	some keys, amount in _amounts
	startswith(_last(keys), "hugepages-")
	not _fills_pages(amount, substring(_last(keys), count("hugepages-"), -1))
	advice := "Write a multiple of the page size."
}

_amount_faults contains _refusal(demand, [], "asks for huge pages, which needs cpu or memory too", "Add either.") if {
	not input.workload.partial
	some demand in _demands
	startswith(demand.name, "hugepages-")
	count({other | some other in _demands; other.keys == demand.keys; other.name in {"cpu", "memory"}}) == 0
}

_amount_faults contains _fault("refused", keys, "is not a resource that can be asked for here", advice) if {
	some keys, _ in _amounts
	not _is_resource(keys)
	advice := "Use cpu, memory or hugepages-<size>; in a container also ephemeral-storage, or a name with a domain."
}

_amount_faults contains _refusal(demand, ["limits", demand.name], "is above the pod's own limit", advice) if {
	not input.workload.partial
	some demand in _demands
	demand.keys[1] == "containers"
	demand.limit > _amounts[["pod", "resources", "limits", demand.name]]
	advice := "Lower it, or raise the pod's."
}

# A pod with a limit and no request of its own is given its containers' sum, and a container its limit.
_amount_faults contains _fault("pods-refused", keys, "is below what the containers request together", advice) if {
	not input.workload.partial
	some keys, amount in _amounts
	["pod", "resources", _, name] = keys
	amount < sum([_requested(demand) | some demand in _demands; demand.keys[1] == "containers"; demand.name == name])
	advice := "Raise it, or lower theirs."
}

# Each request and limit that parses, in thousandths, by its keys.
_amounts[node.keys] := quantity.milli(node.value) if {
	some node in _nodes.Quantity
	node.keys[0] == "pod"
	node.keys[count(node.keys) - 3] == "resources"
	node.keys[1] != "volumes"
}

# {keys, name, request?, limit?} for each resource of a container or of the pod.
_demands contains object.union({"keys": node.keys, "name": name}, amounts) if {
	some node in _all("ResourceRequirements")
	some list in ["limits", "requests"]
	some name, _ in fields.map(node.value, list)
	amounts := {kind: _amounts[array.concat(node.keys, [field, name])] |
		some kind, field in {"limit": "limits", "request": "requests"}
	}
}

_is_lowered(demand) if {
	demand.keys[1] == "containers"
	mutation.lowers_to_limit(demand.name)
}

_is_reserved_whole(name) if resources.is_extended(name)

_is_reserved_whole(name) if startswith(name, "hugepages-")

_fills_pages(amount, size) if amount % quantity.milli(size) == 0

_is_resource(keys) if _last(keys) in {"cpu", "memory"}

_is_resource(keys) if startswith(_last(keys), "hugepages-")

_is_resource(keys) if {
	_is_in_container(keys)
	_is_container_resource(_last(keys))
}

_is_container_resource("ephemeral-storage")

_is_container_resource(name) if {
	contains(name, "/")
	not startswith(name, "requests.")
	_spells("LabelKey", name)
}

_is_in_container(keys) if keys[1] != "resources"

# At the top of a custom resource, `resources` are those of the operator's main container.
_is_in_container(_) if input.workload.partial

_requested(demand) := object.get(demand, "request", object.get(demand, "limit", 0))
