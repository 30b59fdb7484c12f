# METADATA
# description: |
#   Proofs that the claims of several workloads on one resource cannot all be met. Each claim is
#   `{amount, pods, daemon, pools}`. These are bounds, not a search: a packing that fails in subtler ways passes.
package archlint.lib.packing

import data.archlint.lib.claims
import data.archlint.lib.quantity

# METADATA
# description: |
#   The first proof found, as `{claims, pools, needed, room}`.
#   With `size`, it counts pods of that size or more.
shortage(name, claimants) := _among_daemons(name, daemons)[0] if {
	daemons := [claim | some claim in claimants; claim.daemon]
	count(_among_daemons(name, daemons)) > 0
} else := [object.union(proof, {"claims": array.concat(rivals, _on(daemons, names)), "pools": pools}) |
	some names in _pool_sets(others)
	pools := [pool | some pool in data.profile.pools; pool.name in names]
	spaces := [_space(pool, name, daemons) | some pool in pools]
	count(spaces) == count(pools)
	rivals := [claim | some claim in others; count(claim.pools - names) == 0]
	some proof in array.concat(_by_size(rivals, spaces), _by_total(rivals, spaces))
][0] if {
	daemons := [claim | some claim in claimants; claim.daemon]
	others := [claim | some claim in claimants; not claim.daemon]
}

# Stands in for the size of a pool that has no ceiling.
_endless := 1000000000000

# Trying every size of pod would be quadratic, and the largest are those that pack badly.
_sizes_tried := 8

_among_daemons(name, daemons) := [proof |
	some pool in data.profile.pools
	present := _on(daemons, {pool.name})
	needed := sum([claim.amount | some claim in present])
	room := claims.offered(pool, name)
	needed > room
	proof := {"claims": present, "pools": [pool], "needed": needed, "room": room, "perNode": true}
]

_on(daemons, names) := [claim | some claim in daemons; count(claim.pools & names) > 0]

# Each set of pools that some workload is confined to, and all of them together.
_pool_sets(others) := array.concat(own, [union(sets)]) if {
	sets := {claim.pools | some claim in others}
	own := [{name | some name in names} | some names in sort({sort(names) | some names in sets})]
}

_space(pool, name, daemons) := {
	"nodes": object.get(pool, ["nodes", "max"], _endless),
	"free": claims.offered(pool, name) - sum([claim.amount | some claim in _on(daemons, {pool.name})]),
}

_by_total(rivals, spaces) := [{"needed": needed, "room": room} |
	needed := sum([(claim.amount * claim.pods) | some claim in rivals])
	room := sum([(space.nodes * space.free) | some space in spaces])
	needed > room
]

_by_size(rivals, spaces) := [{"size": size, "needed": needed, "room": room} |
	some size in array.slice(array.reverse(sort({claim.amount | some claim in rivals})), 0, _sizes_tried)
	needed := sum([claim.pods | some claim in rivals; claim.amount >= size])
	room := sum([(space.nodes * quantity.quotient(space.free, size)) | some space in spaces])
	needed > room
]
