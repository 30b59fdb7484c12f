# METADATA
# description: Where the workload's pods can go, and its verdict.
package archlint.lib.placement

import data.archlint.lib.claims
import data.archlint.lib.filters
import data.archlint.lib.images
import data.archlint.lib.labels
import data.archlint.lib.pod
import data.archlint.lib.replicas
import data.archlint.lib.selection
import data.archlint.lib.topology
import data.archlint.lib.validity
import data.archlint.lib.volumes

# METADATA
# description: |
#   The nodes that would take one pod, each `{pool, os, arch, variant?, osVersion?, certain}`. `certain` is false
#   when reaching the node hangs on a label that the profile leaves open.
reachable := _shapes(filters.judged, filters.needs.terms)

# METADATA
# description: The same for any other pod's spec.
reachable_for(spec) := _reachable_with(filters.needs_of(pod.admitted(spec)))

# METADATA
# description: The names of the pools that would take one pod, in the profile's order.
pools := [pool.name | some pool in data.profile.pools; pool.name in names] if {
	names := {shape.pool | some shape in reachable}
}

# METADATA
# description: The images' part of the verdict. Undefined when they are no obstacle.
image_verdict := images.verdict_on(reachable)

# METADATA
# description: The reachable nodes on which an image has this outcome.
nodes_where(image, outcome) := [node | some node in reachable; images.outcome(node, image) == outcome]

# METADATA
# description: The pod's requirements on the arch label.
arch_requirements contains requirement if {
	some term in filters.needs.terms
	some requirement in term
	requirement.key == labels.arch
}

# METADATA
# description: Their keys into the object.
arch_pins := sort({pod.path_to(requirement.path) | some requirement in arch_requirements})

# METADATA
# scope: document
# description: The nodes that only those requirements keep the pod from.
default kept_off_by_arch := []

kept_off_by_arch := [shape |
	some shape in _reachable_with(object.union(filters.needs, {"terms": unpinned}))
	not object.remove(shape, ["certain"]) in {object.remove(own, ["certain"]) | some own in reachable}
] if {
	count(arch_requirements) > 0
	unpinned := selection.without(filters.needs.terms, labels.arch)
}

# METADATA
# scope: document
# description: Holds when the workload rightly has no pods on this cluster.
idle if {
	input.workload.replicas == 0
	not input.workload.onDemand
}

idle if {
	pod.is_daemon
	selection.ruled_out_by(filters.needs.terms, labels.os)
}

idle if {
	pod.is_daemon
	selection.ruled_out_by(filters.needs.terms, labels.arch)
	some sibling in data.release.daemonSets
	_made_for_this_cluster(selection.terms(sibling))
}

# METADATA
# description: Holds when there is a point in reporting how the workload schedules.
active if {
	input.workload
	not idle
	not validity.placement_invalid
}

# METADATA
# description: Why no pool takes the pod; "arch", or the obstacle at the pool that came closest.
obstacle := _obstacle if {
	active
	count(reachable) == 0
}

# METADATA
# description: Holds when one pod fits, but not all replicas do.
overflows if {
	active
	count(reachable) > 0
	replicas.at_most.fit < replicas.wanted
}

# METADATA
# description: Holds when every pod of the workload finds a node.
schedules if {
	active
	count(reachable) > 0
	not overflows
}

# METADATA
# description: Holds unless the nodes that it can reach, or its pod affinity, keep the workload's pods on one node.
may_spread if {
	not replicas.only_host
	not labels.hostname in {entry.key | some entry in topology.terms(pod.spec, "podAffinity")}
}

# METADATA
# description: Holds when all replicas fit, but only once a pool has grown.
waits_for_a_node if {
	active
	replicas.at_first.fit < replicas.wanted
	_fit == replicas.wanted
}

# METADATA
# description: The limit that leaves a pod without a place after a loss that the profile is to survive, if there is one.
fatal_loss := limits[0] if {
	data.profile.survive
	claims.lasting
	schedules
	limits := [limit |
		some kind in sort(data.profile.survive)
		limit := replicas.after_loss(kind)
		limit.fit < replicas.wanted
	]
}

# METADATA
# description: The workload's entry among the report's placements.
result := object.union({"pools": pools, "verdict": _verdict}, _replicas)

default _verdict := "fits"

_verdict := "idle" if {
	idle
} else := "unschedulable" if {
	count(reachable) == 0
} else := "unschedulable" if {
	volumes.starved
} else := "unschedulable" if {
	_fit < replicas.wanted
} else := "cannot-start" if {
	pod.is_daemon
	every pool in data.profile.pools {
		_is_closed_to_daemon(pool)
	}
} else := image_verdict if {
	image_verdict
} else := "needs-scale-up" if {
	waits_for_a_node
} else := "idle" if {
	input.workload.onDemand
}

_is_closed_to_daemon(pool) if pool.daemonSets == false

_is_closed_to_daemon(pool) if not pool.name in pools

_fit := 0 if volumes.starved

else := min({replicas.wanted, replicas.at_most.fit})

default _replicas := {}

_replicas := {"replicas": {"wanted": replicas.wanted, "fit": _fit}}

default _obstacle := "selector"

_obstacle := "arch" if {
	selection.ruled_out_by(filters.needs.terms, labels.arch)
} else := filters.closest(filters.judged)[0].obstacle

_made_for_this_cluster(terms) if {
	not selection.ruled_out_by(terms, labels.os)
	some term in selection.only(terms, labels.arch)
	count(term) > 0
	not selection.ruled_out_by([term], labels.arch)
}

_reachable_with(needs) := _shapes(filters.judge(needs), needs.terms)

_shapes(judged, terms) := [object.union(platform, {"pool": pool.name, "certain": [pool.name, platform] in known}) |
	some pool in data.profile.pools
	some platform in pool.platforms
	[pool.name, platform] in reached
] if {
	taking := [node | some node in judged; node.obstacle == "none"]
	reached := {[node.pool.name, node.platform] | some node in taking}
	known := {[node.pool.name, node.platform] | some node in taking; selection.selects_by_known_labels(node, terms)}
}
