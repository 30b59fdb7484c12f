# METADATA
# description: |
#   Proofs that the claims of several workloads on one resource cannot all be met. Each claim is
#   `{amount, pods, daemon, pools, zones?}`. These are bounds, not a search: a subtler failure to pack passes.
#
#   A proof is `{claims, groups, pools, needed, room}`. With `size`, it counts pods of that size or more. With
#   `perNode`, DaemonSets alone need more than a node has. With `lost`, it holds once a `node` or a `zone` is gone.
package archlint.lib.packing

import data.archlint.lib.claims
import data.archlint.lib.nodes
import data.archlint.lib.quantity

# METADATA
# description: The first proof found.
shortage(name, claimants) := first if {
	first := _among_daemons(name, claimants)[0]
} else := [proof | some bound in _bounds(name, claimants); some proof in _proofs(bound, "nothing")][0]

# METADATA
# description: One proof for each set of nodes that is short.
shortages(name, claimants) := array.concat(
	_among_daemons(name, claimants),
	_apart(name, _bounds(name, claimants), "nothing"),
)

# METADATA
# description: One proof for each set of nodes that has room now, and is short after the worst loss of a kind.
after_loss(name, claimants, loss) := _apart(name, roomy, loss) if {
	bounds := _bounds(name, claimants)
	short := union({bound.groups | some bound in bounds; count(_proofs(bound, "nothing")) > 0})
	roomy := [bound | some bound in bounds; count(bound.groups & short) == 0]
}

# METADATA
# description: The claim of one of a release's workloads, or of a cluster's demands, on a resource.
claim_of(held, facts) := object.union_n([
	facts,
	{"pools": {pool | some pool in held.pools}},
	object.filter(held, ["zones"]),
])

# METADATA
# description: Of a set of sets, the union of each run of them that overlap.
joined(sets) := {union(graph.reachable(touching, {own})) | some own in sets} if {
	touching := {own: [other | some other in sets; count(own & other) > 0] | some own in sets}
}

# Stands in for the size of a pool that has no ceiling.
_endless := 1000000000000

# Trying every size of pod would be quadratic, and the largest are those that pack badly.
_sizes_tried := 8

# Likewise, pairs are tried only among this many sets of nodes.
_sets_paired := 12

_among_daemons(name, claimants) := [proof |
	some index, first in crowded
	alike := [i | some i, other in crowded; [other.claims, other.room] == [first.claims, first.room]]
	index == alike[0]
	pools := [crowded[i].pools[0] | some i in alike]
	groups := {group.id | some group in nodes.groups; group.pool in pools}
	proof := object.union(first, {"pools": pools, "groups": groups})
] if {
	crowded := [{"claims": present, "pools": [pool], "needed": needed, "room": room, "perNode": true} |
		some pool in data.profile.pools
		present := _daemons_on(claimants, {pool.name})
		needed := sum([claim.amount | some claim in present])
		room := claims.offered(pool, name)
		needed > room
	]
}

_daemons_on(claimants, names) := [claim | some claim in claimants; claim.daemon; count(claim.pools & names) > 0]

# What is asked of each set of nodes that some workload is confined to, and then of those sets that overlap.
_bounds(name, claimants) := [bound |
	some groups in array.concat(_in_order(own), _in_order(_unions(own) - own))
	rivals := [claim | some claim in others; count(reach[_place(claim)] - groups) == 0]
	bound := _bound(name, groups, rivals, daemons)
] if {
	daemons := [claim | some claim in claimants; claim.daemon]
	others := [claim | some claim in claimants; not claim.daemon]
	reach := {place: _reach(place) | some place in {_place(claim) | some claim in others}}
	own := {groups | some groups in reach}
}

_place(claim) := [claim.pools, object.get(claim, "zones", null)]

_reach([pools, zones]) := {group.id |
	some group in nodes.groups
	group.pool.name in pools
	_is_among(group.zone, zones)
}

_is_among(zone, zones) if null in [zone, zones]

_is_among(zone, zones) if zone in zones

_in_order(sets) := [{id | some id in ids} | some ids in sort({sort(ids) | some ids in sets})]

_unions(sets) := set() if count(sets) < 2

else := joined(sets) | {(a | b) | count(sets) <= _sets_paired; some a in sets; some b in sets; count(a & b) > 0}

# Undefined where a pool's size is unchecked, or its DaemonSets alone do not fit.
_bound(name, groups, rivals, daemons) := bound if {
	spaces := [space | some group in nodes.groups; group.id in groups; space := _space(group, name, daemons)]
	count(spaces) == count(groups)
	measures := array.concat(_by_size(rivals, spaces), [_by_total(rivals, spaces)])
	bound := {"groups": groups, "rivals": rivals, "daemons": daemons, "spaces": spaces, "measures": measures}
}

_space(group, name, daemons) := {"group": group, "nodes": object.get(group, "most", _endless), "free": free} if {
	free := claims.offered(group.pool, name) - sum([claim.amount | some claim in _daemons_on(daemons, {group.pool.name})])
	free >= 0
}

# A measure says what is needed, and how much of that each node of each space holds.
_by_total(rivals, spaces) := {
	"needed": sum([(claim.amount * claim.pods) | some claim in rivals]),
	"each": [space.free | some space in spaces],
}

_by_size(rivals, spaces) := [{"size": size, "needed": needed, "each": each} |
	sized := [claim | some claim in rivals; not claim.isRest]
	some size in array.slice(array.reverse(sort({claim.amount | some claim in sized})), 0, _sizes_tried)
	needed := sum([claim.pods | some claim in sized; claim.amount >= size])
	each := [quantity.quotient(space.free, size) | some space in spaces]
]

_proofs(bound, loss) := [proof |
	some measure in bound.measures
	[taken, lost] := _worst(bound.spaces, measure.each, loss)
	room := sum([(space.nodes * measure.each[i]) | some i, space in bound.spaces]) - taken
	measure.needed > room
	names := {id[0] | some id in bound.groups}
	proof := object.union_n([object.remove(measure, ["each"]), lost, {
		"room": room,
		"groups": bound.groups,
		"pools": [pool | some pool in data.profile.pools; pool.name in names],
		"claims": array.concat(bound.rivals, _daemons_on(bound.daemons, names)),
	}])
]

_worst(_, _, "nothing") := [0, {}]

_worst(spaces, each, "node") := max({[each[i], {"lost": {"node": space.group.pool.name}}] |
	some i, space in spaces
	space.group.most
})

_worst(spaces, each, "zone") := max({[taken, {"lost": {"zone": zone}}] |
	some zone in ({space.group.zone | some space in spaces} - {null})
	taken := sum([(space.nodes * each[i]) | some i, space in spaces; space.group.zone == zone])
})

# The plainest proof of each set, with by how much it is short. One that is short only for a part of it is left out.
_apart(name, bounds, loss) := [object.union(_plainest(proofs), {"excess": _excess(proofs)}) |
	some [bound, proofs] in short
	parts := [other | some [other, _] in short; other.groups != bound.groups; count(other.groups - bound.groups) == 0]
	_is_short_without(name, bound, parts, loss)
] if {
	short := [[bound, proofs] | some bound in bounds; proofs := _proofs(bound, loss); count(proofs) > 0]
}

_plainest(proofs) := array.concat([proof | some proof in proofs; not proof.size], proofs)[0]

_excess(proofs) := {
	"amount": max({0} | {(proof.needed - proof.room) | some proof in proofs; not proof.size}),
	"pods": max({0} | {(proof.needed - proof.room) | some proof in proofs; proof.size}),
}

_is_short_without(_, _, [], _)

_is_short_without(name, bound, parts, loss) if {
	count(parts) > 0
	groups := bound.groups - union({part.groups | some part in parts})
	inside := {claim | some part in parts; some claim in part.rivals}
	rivals := [claim | some claim in bound.rivals; not claim in inside]
	count(_proofs(_bound(name, groups, rivals, bound.daemons), loss)) > 0
}
