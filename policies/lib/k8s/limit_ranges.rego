# METADATA
# description: The LimitRanges and ResourceQuotas of the object's namespace, and the resources that the former fill in.
package archlint.lib.limit_ranges

import data.archlint.lib.admission
import data.archlint.lib.fields
import data.archlint.lib.order
import data.archlint.lib.quantity

# METADATA
# description: The LimitRanges that exist in a run (see `order`). Each has a `title` for messages.
at(run) := in_force("LimitRange", _stated, _created, run)

# METADATA
# description: |
#   Of the profile's entries and the release's objects of a kind, those that hold for the object in a run. An object of
#   the release replaces the profile's entry of its name.
in_force(kind, stated, created, run) := array.concat(own, others) if {
	own := [object.union(made, {"title": $"{kind} {name}"}) |
		some name in sort(object.keys(created))
		made := object.union(created[name], {"name": name})
		order.exists_at(made, run)
	]
	others := [object.union(entry, {"title": title}) |
		some entry in stated
		title := $"the cluster's {kind} {entry.name}"
		_covers(entry)
		not entry.name in {made.name | some made in own}
	]
}

# METADATA
# description: What the ranges give a container that states nothing, as `{requests, limits}`. The first range wins.
defaults(ranges) := {kind: object.union_n(array.reverse([_defaults(item, kind) | some item in _items(ranges)])) |
	some kind in ["requests", "limits"]
}

# METADATA
# description: The resources whose defaults differ between the ranges. The API server then takes either.
disputed(ranges) := {name |
	some kind, chosen in defaults(ranges)
	some item in _items(ranges)
	some name, amount in _defaults(item, kind)
	quantity.compare(amount, chosen[name]) != 0
}

# METADATA
# scope: document
# description: The defaults that the workload's pod is sure to get. Null if there are none, which is the usual case.
default sure_defaults := null

sure_defaults := {kind: object.remove(amounts, disputed(ranges)) | some kind, amounts in defaults(ranges)} if {
	count(_stated) + count(_created) > 0
	not input.workload.partial
	ranges := at(order.runs[0])
}

# METADATA
# description: The spec, with these defaults in each container.
with_defaults(spec, given) := spec if given == null

else := object.union(spec, {field: [_filled(container, given) | some container in containers] |
	some field in ["containers", "initContainers"]
	containers := spec[field]
	is_array(containers)
})

_stated := fields.list(data.profile, ["admission", "limitRange"])

default _created := {}

_created := data.release.limitRanges[input.namespace]

_covers(entry) if input.namespace in entry.namespaces

_covers(entry) if {
	not entry.namespaces
	not admission.excluded
}

_items(ranges) := [item | some range in ranges; some item in range.limits; item.type == "Container"]

_defaults(item, "limits") := object.union(fields.map(item, "max"), fields.map(item, "default"))

_defaults(item, "requests") := object.union_n([
	fields.map(item, "min"),
	fields.map(item, "max"),
	fields.map(item, "default"),
	fields.map(item, "defaultRequest"),
])

# A container's own limit has become its request before any default is looked at.
_filled(container, given) := object.union(container, {"resources": {"requests": requests, "limits": limits}}) if {
	is_object(container)
	own_limits := fields.map(container, ["resources", "limits"])
	requests := object.union_n([given.requests, own_limits, fields.map(container, ["resources", "requests"])])
	limits := object.union(given.limits, own_limits)
} else := container
