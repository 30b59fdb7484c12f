# METADATA
# description: |
#   How many of the workload's pods the cluster holds. Each limit is an upper bound, taken with every open choice
#   made in the pods' favour, so that a shortfall is a proof.
package archlint.lib.replicas

import data.archlint.lib.domains
import data.archlint.lib.filters
import data.archlint.lib.labels
import data.archlint.lib.nodes
import data.archlint.lib.pod
import data.archlint.lib.quantity
import data.archlint.lib.resources
import data.archlint.lib.selection
import data.archlint.lib.topology

wanted := input.workload.replicas

# METADATA
# description: The tightest limit with pools at their smallest, as `{kind, fit}` and what a finding needs to name it.
at_first := _tightest(_groups("min"), _own)

# METADATA
# description: The same with pools at their largest, unless there is room to spare before they grow.
at_most := _tightest(_groups("max"), _own) if {
	at_first.fit <= wanted
	_can_grow
} else := at_first

# METADATA
# description: The tightest limit on old and new pods together, during a rolling update.
while_updating := _tightest(_groups("max"), _lasting) if count(_lasting) < count(_own)

else := at_most

# METADATA
# description: |
#   The tightest limit after the worst loss of a "node" or a "zone", with what is `lost`. Undefined where the profile
#   does not say enough for any to be lost.
after_loss(kind) := {"fit": 0, "host": min(_named_hosts), "lost": {"node": _taking[0].pool.name}} if {
	kind == "node"
	count(_named_hosts) == 1
} else := limits[min({[limit.fit, i] | some i, limit in limits})[1]] if {
	limits := [object.union(_limit_on(rest), {"lost": lost}) | some [lost, rest] in _losses(kind, _groups("max"))]
}

# METADATA
# description: The limits that allow one pod on a node, whichever revision it is of.
lasting_exclusive := _exclusive(_lasting)

# METADATA
# description: By pool, how many of the pods one node has the resources for, and which resource runs out first.
room[pool.name] := min(limits | {[_plenty, ""]}) if {
	some pool in data.profile.pools
	limits := {[quantity.quotient(resources.offered(pool, name), amount), name] |
		some name, amount in filters.needs.requests
	}
}

# METADATA
# description: The one node that can take the pod, by its name or its pool's. Undefined if there may be more.
only_host := min(_named_hosts) if {
	count(_named_hosts) == 1
} else := $"{name}/{slot}" if {
	places := {[node.pool.name, node.slot] | some node in _taking}
	count(places) == 1
	[name, slot] := min(places)
	nodes.share(_taking[0].pool, slot, _taking[0].pool.nodes.max) == 1
}

_taking := [node | some node in filters.judged; node.obstacle == "none"]

# More than any question needs: a rolling update asks for one pod beyond the replicas.
_plenty := object.get(input.workload, "replicas", 1) + 1

_can_grow if {
	some pool in data.profile.pools
	pool.nodes.min != object.get(pool.nodes, "max", null)
}

_host_ports := resources.host_ports(pod.spec)

_own := [object.union(entry, {"kind": kind}) |
	some [kind, entries] in [
		["anti-affinity", topology.terms(pod.spec, "podAntiAffinity")],
		["spread", topology.spreads(pod.spec)],
		["affinity", _self_affinity],
	]
	some entry in entries
	topology.counts_own_pods(entry)
]

_lasting := [entry | some entry in _own; not topology.ignores_old_pods(entry)]

# Pods of other workloads would open more domains, so only terms that can match no others limit the count.
_self_affinity := [entry |
	some entry in topology.terms(pod.spec, "podAffinity")
	identity := labels.selector(input.object.spec.selector)
	every requirement in identity {
		requirement in labels.selector(entry.rendered.labelSelector)
	}
]

_exclusive(entries) := array.concat(
	[entry | some entry in entries; entry.kind == "anti-affinity"; entry.key == labels.hostname],
	[object.union(port, {"kind": "host-port"}) | some port in array.slice(_host_ports, 0, 1)],
)

_tightest(sized, entries) := limits[min({[limit.fit, i] | some i, limit in limits})[1]] if {
	alone := _exclusive(entries)
	groups := _with_one_to_a_node(sized, alone)
	limits := array.flatten([
		[object.union(limit, {"fit": _total(groups)}) | some limit in alone],
		[{"kind": "size", "fit": _total(sized)}],
		[object.union(entry, domains.limit(entry, groups)) | some entry in entries],
	])
}

_limit_on(groups) := _tightest(groups, _own) if domains.capacity(groups) > 0

else := {"fit": 0}

# What is gone no longer counts as a domain of a spread constraint.
_losses("node", groups) := [[{"node": group.kinds[0].pool.name}, rest] |
	some i, group in groups
	group.capacity > 0
	group.kinds[0].pool.nodes.max
	smaller := [domains.group_of(group.kinds, group.nodes - 1, group.room) | group.nodes > 1]
	rest := array.flatten([array.slice(groups, 0, i), smaller, array.slice(groups, i + 1, count(groups))])
]

_losses("zone", groups) := [[{"zone": zone}, [group | some group in groups; _zone_of(group) != zone]] |
	some zone in sort({_zone_of(group) | some group in groups; group.capacity > 0} - {null})
]

# A node that is made for the pod lies in the zone that the pod asks for.
_zone_of(group) := nodes.sole({zone |
	some node in group.kinds
	some zone in selection.values(node, filters.with_volumes(filters.needs), labels.zone)
})

_groups(bound) := [domains.group_of(kinds, _node_count(kinds[0], bound), _group_room(kinds)) |
	some kinds in _kinds_by_group
]

_with_one_to_a_node(groups, []) := groups

_with_one_to_a_node(groups, limits) := [domains.group_of(group.kinds, group.nodes, min({group.room, 1})) |
	some group in groups
] if {
	count(limits) > 0
}

# A group's kinds differ only in platform, and lie side by side.
_kinds_by_group := [array.slice(filters.judged, i, i + count(first.pool.platforms)) |
	some i, first in filters.judged
	first.platform == first.pool.platforms[0]
]

_node_count(node, bound) := nodes.share(node.pool, node.slot, node.pool.nodes[bound]) if {
	node.pool.nodes[bound]
} else := _plenty

_group_room(kinds) := room[kinds[0].pool.name][0] if {
	"none" in {node.obstacle | some node in kinds}
} else := 0

_total(groups) := min({domains.capacity(groups)} | {(hosts * group_room) |
	hosts := count(_named_hosts)
	group_room := max({group.room | some group in groups})
})

# A pod that names its hosts can use no more nodes than it names.
_named_hosts := names if {
	terms := filters.with_volumes(filters.needs)
	labels.hostname in {requirement.key | some requirement in terms[0]}
	names := {name |
		some node in filters.judged
		node.obstacle == "none"
		some name in selection.values(node, terms, labels.hostname)
	}
	not labels.unnamed in names
}
