# METADATA
# description: The scheduler's filters, run for one pod on empty nodes.
package archlint.lib.filters

import data.archlint.lib.nodes
import data.archlint.lib.pod
import data.archlint.lib.resources
import data.archlint.lib.selection
import data.archlint.lib.taints
import data.archlint.lib.topology

# METADATA
# description: What stops a pod, in the order in which it is tried. A later one means that the node came closer.
obstacles := ["selector", "taint", "size", "topology", "none"]

# METADATA
# description: What the workload's pod needs of a node.
needs := needs_of(pod.spec)

# METADATA
# description: Every kind of node, with the `obstacle` that it puts in the way of the workload's pod.
judged := judge(needs)

needs_of(spec) := {
	"spec": spec,
	"terms": selection.terms(spec),
	"requests": resources.requests(spec),
	"topology": topology.needing_a_key(spec),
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

_obstacle(node, wants) := "selector" if {
	not selection.selects(node, wants.terms)
} else := "taint" if {
	count(taints.untolerated(node.pool, wants.spec)) > 0
} else := "size" if {
	count(resources.lacking(node.pool, wants.requests)) > 0
} else := "topology" if {
	count(missing_keys(node, wants)) > 0
} else := "none"
