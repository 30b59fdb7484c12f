# METADATA
# description: How many pods a topology constraint admits.
package archlint.lib.domains

import data.archlint.lib.filters
import data.archlint.lib.labels
import data.archlint.lib.nodes
import data.archlint.lib.pod
import data.archlint.lib.selection
import data.archlint.lib.taints
import data.archlint.lib.topology

# METADATA
# description: The nodes of one pool in one zone; their `kinds`, how many there are, and the `room` on each.
group_of(kinds, number, room) := {"kinds": kinds, "nodes": number, "room": room, "capacity": number * room}

capacity(groups) := sum([group.capacity | some group in groups; group.capacity > 0])

# Anti-affinity admits one pod to a domain, and does not bind a node that lacks the key.
limit(entry, groups) := {"fit": (capacity(unbound) + _node_total(separate)) + shared} if {
	entry.kind == "anti-affinity"
	usable := _usable(groups, entry.key)
	unbound := _holding(usable, null)
	separate := [group | some group in _holding(usable, labels.unnamed); not null in group.values]
	shared := min({count(_named(usable)), _node_total([group | some group in usable; count(_named([group])) > 0])})
}

# Affinity to its own pods keeps them all in the domain that the first one chose.
limit(entry, groups) := {"fit": max({0} | sizes)} if {
	entry.kind == "affinity"
	usable := _usable(groups, entry.key)
	by_value := _sizes(usable, {value | some group in usable; some value in group.values})
	sizes := {_domain_size(entry, by_value, group, value) | some group in usable; some value in group.values}
}

# Spread lets each domain rise `maxSkew` above the emptiest, which is at best the smallest one filled up.
limit(entry, groups) := object.union(floor_of, {"fit": named + separate}) if {
	entry.kind == "spread"
	usable := _usable(groups, entry.key)
	floor_of := _floor(entry, groups, usable)
	ceiling := floor_of.floor + entry.rendered.maxSkew
	named := sum([min({capacity(_holding(usable, value)), ceiling}) | some value in _named(usable)])
	separate := sum([(group.nodes * min({group.room, ceiling})) | some group in _holding(usable, labels.unnamed)])
}

# The most pods that the emptiest domain can hold. Undefined where no domain is sure to count.
_floor(entry, groups, usable) := {"floor": 0, "domains": found} if {
	is_number(entry.rendered.minDomains)
	eligible := [object.union(group, {"values": _eligible_values(entry, group)}) | some group in groups; group.nodes > 0]
	found := count(_named(eligible)) + _node_total(_holding(eligible, labels.unnamed))
	found < entry.rendered.minDomains
}

else := {"floor": size, "emptiest": node} if {
	counted := {i: value |
		some i, group in groups
		_always_counts(entry, group)
		some value in _sole_value(group, entry.key)
	}
	by_value := _sizes(usable, {value | some value in counted})
	[size, i] := min({[_domain_size(entry, by_value, groups[i], value), i] | some i, value in counted})
	node := groups[i].kinds[0]
}

_domain_size(entry, _, group, _) := group.room if entry.key == labels.hostname

_domain_size(entry, by_value, _, value) := by_value[value] if entry.key != labels.hostname

# For each of these values, the pods that fit on all the nodes that may have it.
_sizes(usable, values) := {value: capacity(holders) |
	some value in values
	holders := [group | some group in usable; count(group.values & {value, labels.unnamed}) > 0]
}

# The groups that can take a pod, with the `values` that the key may have there.
_usable(groups, key) := [object.union(group, {"values": values}) |
	some group in groups
	group.capacity > 0
	values := {_domain(key, value) |
		some node in group.kinds
		node.obstacle == "none"
		some value in selection.values(node, filters.needs.terms, key)
	}
]

# Every node is a hostname domain of its own, whatever it is called.
_domain(key, value) := labels.unnamed if key == labels.hostname

else := value

_holding(groups, value) := [group | some group in groups; value in group.values]

_named(groups) := {value | some group in groups; some value in group.values} - {null, labels.unnamed}

_node_total(groups) := sum([group.nodes | some group in groups])

_sole_value(_, key) := {labels.unnamed} if key == labels.hostname

_sole_value(group, key) := values if {
	key != labels.hostname
	values := {value | some node in group.kinds; some value in nodes.values(node, key)}
	count(values) == 1
	not labels.unnamed in values
}

_eligible_values(entry, group) := {_domain(entry.key, value) |
	some node in group.kinds
	not _left_out_by_taints(entry, node)
	not _left_out_by_selector(entry, node)
	every key in _spread_keys {
		nodes.values(node, key) != {null}
	}
	some value in nodes.values(node, entry.key)
}

_always_counts(entry, group) if {
	every node in group.kinds {
		nodes.always_present(node.pool, node.slot)
		not _left_out_by_taints(entry, node)
		_never_left_out_by_selector(entry, node)
		every key in _spread_keys {
			not null in nodes.values(node, key)
		}
	}
}

# A node counts towards a spread constraint only if it has the keys of all of them.
_spread_keys contains entry.key if some entry in topology.spreads(pod.spec)

_left_out_by_taints(entry, node) if {
	entry.rendered.nodeTaintsPolicy == "Honor"
	count(taints.untolerated(node.pool, pod.spec)) > 0
}

_left_out_by_selector(entry, node) if {
	node.obstacle == "selector"
	not entry.rendered.nodeAffinityPolicy == "Ignore"
}

_never_left_out_by_selector(entry, _) if entry.rendered.nodeAffinityPolicy == "Ignore"

_never_left_out_by_selector(_, node) if selection.always_selects(node, filters.needs.terms)
