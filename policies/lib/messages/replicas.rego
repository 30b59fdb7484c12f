package archlint.lib.messages

import data.archlint.lib.filters
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.quantity
import data.archlint.lib.replicas
import data.archlint.lib.resources
import data.archlint.lib.words

# METADATA
# scope: document
# description: A limit from `replicas`, such as "anti-affinity allows one pod for each kubernetes.io/hostname".
limit_reason(limit) := $"anti-affinity allows one pod for each {limit.key}" if limit.kind == "anti-affinity"

limit_reason(limit) := $"pod affinity keeps all pods within one {limit.key}" if limit.kind == "affinity"

limit_reason(limit) := $"host port {limit.name} allows one pod on each node" if limit.kind == "host-port"

limit_reason(limit) := $"spread over {limit.key} allows a skew of {limit.rendered.maxSkew}" if limit.kind == "spread"

limit_reason(limit) := $"the nodes run out of {words.either(_scarce)}" if limit.kind == "size"

# METADATA
# description: Keys into the object, to the field that sets the limit.
limit_path(limit) := pod.path_to(limit.path) if {
	limit.path
} else := pod.path_to(keys) if {
	keys := resources.largest_path(input.workload.pod.spec, _scarce[0])
} else := input.workload.path

# METADATA
# description: One line for each pool that takes the pod.
room_by_pool(limit) := [$"{words.pool(pool)}: {_room(pool, limit)}" | some pool in _taking]

_taking := [pool | some pool in data.profile.pools; pool.name in placement.pools]

_scarce := sort({replicas.room[pool.name][1] | some pool in _taking} - {""})

_room(pool, limit) := $"{words.counted(pods, "pod")} on each node, at {requested} of {offered} {name}" if {
	limit.kind == "size"
	[pods, name] := replicas.room[pool.name]
	requested := quantity.text(filters.needs.requests[name])
	offered := quantity.text(resources.offered(pool, name))
} else := "takes the pod"
