package archlint.lib.messages

import data.archlint.lib.claims
import data.archlint.lib.nodes
import data.archlint.lib.quantity
import data.archlint.lib.words

# METADATA
# description: A finding's fields for a proof of `packing`.
shortage_wording(name, proof) := {
	"label": $"competes for {claims.noun(name)}",
	"details": array.concat(shortage_pools(proof), [shortage(name, proof)]),
	"advice": shortage_advice(name),
}

# METADATA
# description: Why the pods in a proof of `packing` do not fit.
shortage(name, proof) := $"Each of their pods needs {claims.noun(name)}, and {_room_for_pods(proof)}." if {
	claims.is_exclusive(name)
} else := concat("", [
	$"{words.counted(proof.needed, "pod")} would each take at least {quantity.text(proof.size)} {name} of one node, ",
	$"and the nodes have room for {proof.room} of that size{_after_loss(proof)}.",
]) if {
	proof.size
} else := concat("", [
	$"They request {quantity.text(proof.needed)} {name}{_on_each_node(proof)}, ",
	$"and there is room for {quantity.text(proof.room)}{_beside_daemons(proof)}{_after_loss(proof)}.",
])

# METADATA
# description: A line that names the pools of such a proof.
shortage_pools(proof) := [$"They all run on {_pools_used(proof)}."] if proof.perNode

else := [$"They can run only on {_pools_used(proof)}."]

# METADATA
# description: Its nodes in a few words, such as "system and work in zone a".
shortage_place(proof) := words.list([$"{pool.name}{_zones_used(proof, pool)}" | some pool in proof.pools])

shortage_advice(name) := "Give each its own port, keep them on separate pools, or add nodes." if {
	startswith(name, claims.host_port)
} else := "Make the anti-affinity a preference, narrow its selector, or add nodes." if {
	claims.is_exclusive(name)
} else := "Lower the requests or the replicas, or add nodes."

# METADATA
# description: Such as "a node of work" or "the zone a".
loss(lost) := $"a node of {lost.node}" if lost.node

else := $"the zone {lost.zone}"

_pools_used(proof) := words.list([$"{words.pool(pool)}{_zones_used(proof, pool)}" | some pool in proof.pools])

_zones_used(proof, pool) := $" in zone {words.either(used)}" if {
	own := [group | some group in nodes.groups; group.pool.name == pool.name]
	used := [group.zone | some group in own; group.id in proof.groups]
	count(used) < count(own)
} else := ""

_on_each_node(proof) := " on each node" if proof.perNode

else := ""

_beside_daemons(proof) := " beside the DaemonSets" if {
	not proof.perNode
	true in {claim.daemon | some claim in proof.claims}
} else := ""

_room_for_pods(proof) := "their DaemonSets meet on the same nodes" if proof.perNode

else := $"there is room for {proof.room} of these {proof.needed} pods{_after_loss(proof)}"

_after_loss(proof) := " after that loss" if proof.lost

else := ""
