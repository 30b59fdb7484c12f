# METADATA
# description: The scheduler's filters, run for one pod on empty nodes.
package archlint.lib.filters

import data.archlint.lib.labels
import data.archlint.lib.nodes
import data.archlint.lib.pod
import data.archlint.lib.resources
import data.archlint.lib.selection
import data.archlint.lib.taints
import data.archlint.lib.topology
import data.archlint.lib.volumes

# METADATA
# description: What stops a pod, in the order in which it is tried. A later one means that the node came closer.
obstacles := ["selector", "taint", "size", "topology", "port", "volume", "none"]

# METADATA
# description: What the workload's pod needs of a node.
needs := object.union(needs_of(pod.spec), {"volumes": volumes.confinements})

# METADATA
# description: Every kind of node, with the `obstacle` that it puts in the way of the workload's pod.
judged := judge(needs)

needs_of(spec) := {
	"spec": spec,
	"terms": selection.terms(spec),
	"requests": resources.requests(spec),
	"topology": topology.needing_a_key(spec),
	"volumes": [],
}

judge(wants) := [object.union(node, {"obstacle": _obstacle(node, wants)}) | some node in nodes.kinds]

# METADATA
# description: Of the judged nodes, those that came closest to taking the pod.
closest(candidates) := [node | some node in candidates; node.obstacle == obstacles[furthest]] if {
	furthest := max({i | some i, obstacle in obstacles; some node in candidates; node.obstacle == obstacle})
} else := []

# METADATA
# description: The pod's topology constraints whose key the node cannot have.
missing_keys(node, wants) := [entry |
	some entry in wants.topology
	selection.values(node, wants.terms, entry.key) == {null}
]

# METADATA
# description: The pod's terms, each with the requirements of the volumes that leave no choice among terms.
with_volumes(wants) := [array.concat(term, fixed) | some term in wants.terms] if {
	fixed := array.flatten([volume.terms[0] | some volume in wants.volumes; count(volume.terms) == 1])
}

# METADATA
# description: The pod's volumes that it cannot use on the node. If only their sum rules it out, all of them.
volumes_out_of_reach(node, wants) := alone if {
	alone := [volume | some volume in wants.volumes; not _reaches(node, wants.terms, volume)]
	count(alone) > 0
} else := wants.volumes if {
	some volume in wants.volumes
	not _reaches(node, with_volumes(wants), volume)
} else := []

# METADATA
# description: Of these nodes and the pod's terms, the pairs that fail on the fewest labels, with what is `unmet`.
nearest_misses(candidates) := [miss | some miss in misses; miss.distance == least] if {
	misses := [{"node": node, "term": term, "distance": count(keys), "unmet": unmet} |
		some node in candidates
		some term in needs.terms
		keys := selection.unmet(node, term)
		unmet := [requirement | some requirement in term; requirement.key in keys]
	]
	least := min({miss.distance | some miss in misses})
} else := []

# METADATA
# description: |
#   The requirements that the nearest nodes fail, each `{node, requirement}`. Those on the platform come last, since an
#   image may need them.
unmet_requirements := array.concat(
	[miss | some miss in _unmet; not miss.requirement.key in _platform_keys],
	[miss | some miss in _unmet; miss.requirement.key in _platform_keys],
)

# METADATA
# description: The pools that the pod selects but does not tolerate, the likeliest to be meant for it first.
tainted_pools := [data.profile.pools[rank[3]] | some rank in sort(ranks)] if {
	ranks := {[too_small, pool.reserved, count(blocking_taints(pool)), i] |
		some i, pool in data.profile.pools
		pool.name in {node.pool.name | some node in judged; node.obstacle == "taint"}
		too_small := count(resources.lacking(pool, needs.requests)) > 0
	}
}

# METADATA
# description: The taints that keep the workload's pod off a pool.
blocking_taints(pool) := taints.untolerated(pool, pod.spec)

_unmet := [{"node": miss.node, "requirement": requirement} |
	some miss in nearest_misses(nodes.kinds)
	some requirement in miss.unmet
]

_platform_keys := {labels.arch, labels.os}

_obstacle(node, wants) := "selector" if {
	not selection.selects(node, wants.terms)
} else := "taint" if {
	count(taints.untolerated(node.pool, wants.spec)) > 0
} else := "size" if {
	count(resources.lacking(node.pool, wants.requests)) > 0
} else := "topology" if {
	count(missing_keys(node, wants)) > 0
} else := "port" if {
	node.pool.hostPortsInUse
	count(resources.ports_taken(node.pool, wants.spec)) > 0
} else := "volume" if {
	count(wants.volumes) > 0
	count(volumes_out_of_reach(node, wants)) > 0
} else := "none"

_reaches(node, terms, volume) if {
	selection.selects(node, [array.concat(own, other) | some own in terms; some other in volume.terms])
}
