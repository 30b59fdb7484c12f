# METADATA
# description: Says in words what limits the number of the workload's pods, given a limit from `replicas`.
package archlint.lib.crowding

import data.archlint.lib.filters
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.quantity
import data.archlint.lib.replicas
import data.archlint.lib.resources
import data.archlint.lib.words

# METADATA
# scope: document
# description: Such as "anti-affinity allows one pod for each kubernetes.io/hostname".
reason(limit) := $"anti-affinity allows one pod for each {limit.key}" if limit.kind == "anti-affinity"

reason(limit) := $"pod affinity keeps all pods within one {limit.key}" if limit.kind == "affinity"

reason(limit) := $"host port {limit.name} allows one pod on each node" if limit.kind == "host-port"

reason(limit) := $"spread over {limit.key} allows a skew of {limit.rendered.maxSkew}" if limit.kind == "spread"

reason(limit) := $"the nodes run out of {words.either(_scarce)}" if limit.kind == "size"

# METADATA
# description: Keys into the object, to the field that sets the limit.
path(limit) := pod.path_to(limit.path) if {
	limit.path
} else := pod.path_to(resources.largest_path(input.workload.pod.spec, _scarce[0])) if {
	resources.largest_path(input.workload.pod.spec, _scarce[0])
} else := input.workload.path

# METADATA
# description: One line for each pool that takes the pod.
pool_by_pool(limit) := [$"{words.pool(pool)}: {_room(pool, limit)}" | some pool in _taking]

_taking := [pool | some pool in data.profile.pools; pool.name in placement.pools]

_scarce := sort({replicas.room[pool.name][1] | some pool in _taking} - {""})

_room(pool, limit) := $"{words.counted(pods, "pod")} on each node, at {requested} of {offered} {name}" if {
	limit.kind == "size"
	[pods, name] := replicas.room[pool.name]
	requested := quantity.text(filters.needs.requests[name])
	offered := quantity.text(resources.offered(pool, name))
} else := "takes the pod"
