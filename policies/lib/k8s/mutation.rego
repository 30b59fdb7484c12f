# METADATA
# description: What the platform adds to a pod before the scheduler sees it.
package archlint.lib.mutation

import data.archlint.lib.admission
import data.archlint.lib.fields
import data.archlint.lib.nodes
import data.archlint.lib.quantity
import data.archlint.lib.selection

# METADATA
# description: The spec with the platform's requests and tolerations. Additions follow what was rendered.
apply(spec) := _with_tolerations(_with_requests(spec))

# METADATA
# description: Holds when the platform lowers a regular container's request for this resource to its limit.
lowers_to_limit(name) if name in _policy.lowerToLimit

# METADATA
# description: Holds when the platform fills in this resource for a regular container that leaves it out.
fills_in(name) if _policy["default"][name]

_with_tolerations(spec) := object.union(spec, {"tolerations": tolerations}) if {
	added := array.concat(_for_selection(spec), _for_extended_resources(spec))
	count(added) > 0
	tolerations := array.concat(fields.list(spec, "tolerations"), added)
} else := spec

_for_selection(spec) := [object.union(entry.tolerate, {"operator": "Equal"}) |
	some entry in data.profile.mutation.tolerations
	_asks_for(spec, entry.whenSelecting)
]

# A list that other nodes would satisfy too is not known to count as asking.
_asks_for(spec, wanted) if {
	some term in selection.terms(spec)
	every key, value in wanted {
		some requirement in term
		[requirement.key, requirement.operator] == [key, "In"]
		value in requirement.values
		count({node | some node in nodes.kinds; node.labels[key] in requirement.values; node.labels[key] != value}) == 0
	}
}

_for_extended_resources(spec) := [{"key": name, "operator": "Exists", "effect": "NoSchedule"} |
	data.profile.mutation.extendedResourceTolerations
	some field in ["containers", "initContainers"]
	some container in fields.list(spec, field)
	some kind in ["requests", "limits"]
	some name, _ in fields.map(container, ["resources", kind])
	contains(name, "/")
	not contains(name, "kubernetes.io/")
]

_policy := entries[0] if {
	entries := [entry |
		some entry in data.profile.mutation.requests
		input.object.kind in object.get(entry, "kinds", [input.object.kind])
	]
	not admission.excluded
}

# How platforms treat init containers is unconfirmed, so those stay as rendered.
_with_requests(spec) := object.union(spec, {"containers": containers}) if {
	names := union({
		object.keys(fields.map(_policy, "default")),
		object.keys(fields.map(_policy, "minimum")),
		{name | some name in _policy.lowerToLimit},
	})
	containers := [_sized(container, names) | some container in fields.list(spec, "containers")]
} else := spec

_sized(container, names) := object.union(container, {"resources": {"requests": requests}}) if {
	requests := {name: _request(container, name) | some name in names}
} else := container

_request(container, name) := _policy.minimum[name] if {
	quantity.compare(_stated(container, name), _policy.minimum[name]) < 0
} else := _stated(container, name)

_stated(container, name) := container.resources.limits[name] if {
	lowers_to_limit(name)
	quantity.compare(container.resources.requests[name], container.resources.limits[name]) > 0
} else := amounts[0] if {
	amounts := [amount |
		some kind in ["requests", "limits"]
		amount := object.get(container, ["resources", kind, name], null)
		amount != null
	]
	count(amounts) > 0
} else := _policy["default"][name]
