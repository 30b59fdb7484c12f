package archlint.lib.remedies

import data.archlint.lib.admission
import data.archlint.lib.filters
import data.archlint.lib.placement
import data.archlint.lib.taints

# METADATA
# description: One remedy for each of these pools that the pod may tolerate.
tolerate_pools(pools) := distinct([_onto(pool) | some pool in pools; may_tolerate(pool)])

# METADATA
# description: The narrowest tolerations that would let the pod onto a pool.
tolerations_for(pool) := [taints.narrowest(taint) | some taint in filters.blocking_taints(pool)]

# METADATA
# description: Holds unless the platform refuses, or may refuse, a toleration that the pool calls for.
may_tolerate(pool) if {
	keys := {taint.key | some taint in filters.blocking_taints(pool)}
	count(keys & admission.risky_toleration_keys) == 0
}

# A taint sets a pool aside, so a pod that has another pool needs consent. The exception is the platform's pool for
# add-ons, while it is the only one with nodes for the pod.
_onto(pool) := tolerate(tolerations_for(pool)) if {
	count(placement.pools) == 0
} else := tolerate(tolerations_for(pool)) if {
	pool.reserved
	every own in [each | some each in data.profile.pools; each.name in placement.pools] {
		own.nodes.min == 0
	}
} else := unsafe(tolerate(tolerations_for(pool)))
