# METADATA
# title: A DaemonSet misses pools, or lands on one that cannot run it
# description: >-
#   A taint or the nodes' size keeps a DaemonSet off some of the pools that it selects; or it selects no pool at all;
#   or it lands on a pool marked `daemonSets: false`. Reserved pools need not be covered.
# custom:
#   level: warning
#   advice: Tolerate the taints of the pools that it should cover, and exclude the others by node affinity.
package archlint.rules.placement.daemonset_gap

import data.archlint.lib.filters
import data.archlint.lib.messages
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.remedies
import data.archlint.lib.report
import data.archlint.lib.selection
import data.archlint.lib.taints
import data.archlint.lib.words

findings contains report.selector_finding({"key": "unselected"}) if {
	pod.is_daemon
	placement.obstacle == "selector"
}

findings contains finding if {
	_runs
	count(_missed) > 0
	finding := report.finding({
		"message": $"{words.subject} has no pod on {_names(_missed)} of {data.profile.name}",
		"key": "missed",
		"path": _missed_path,
		"label": $"leaves out {_names(_missed)}",
		"details": array.concat([messages.pool_rejection(pool) | some pool in _missed], messages.toleration_hints(_missed)),
		"advice": _missed_advice,
		"remedies": [remedies.tolerate(_tolerations) | count(_tolerations) > 0],
	})
}

findings contains finding if {
	_runs
	unfit := [pool | some pool in data.profile.pools; not pool.daemonSets; pool.name in _landed]
	count(unfit) > 0
	finding := report.finding({
		"message": $"{words.subject} lands on {_names(unfit)} of {data.profile.name}, where its pods never start",
		"key": "unfit",
		"path": pod.path_to(["tolerations"]),
		"label": $"nothing keeps it off {_names(unfit)}",
		"details": [$"{words.pool(pool)}: cannot run DaemonSet pods" | some pool in unfit],
		"advice": "Exclude these nodes by node affinity, or narrow the tolerations, so that its rollout can finish.",
	})
}

_runs if {
	pod.is_daemon
	placement.active
	count(placement.reachable) > 0
}

# A selector for a label that the profile leaves open, such as a GPU's, is no sign that a pool is meant.
_selected := [node |
	some node in filters.judged
	selection.selects(object.union(node, {"pool": {"otherLabels": "none"}}), filters.needs.terms)
]

_landed contains node.pool.name if {
	some node in _selected
	node.obstacle == "none"
}

_missed := [pool |
	some pool in data.profile.pools
	pool.daemonSets
	not pool.reserved
	not pool.name in placement.pools
	pool.name in {node.pool.name | some node in _selected; not node.obstacle in {"port", "volume"}}
]

_tolerations := sort({taints.narrowest(taint) |
	some pool in _missed
	remedies.may_tolerate(pool)
	some taint in filters.blocking_taints(pool)
})

_missed_path := pod.path_to(["tolerations"]) if count(_tolerations) > 0

else := input.workload.path

_missed_advice := $"To cover them, tolerate {messages.toleration_yaml(_tolerations)}. Otherwise {_exclude}" if {
	count(_tolerations) > 0
} else := $"Make room for it there, or {_exclude}"

_exclude := "exclude them by node affinity."

_names(pools) := $"the pool {pools[0].name}" if count(pools) == 1

else := $"the pools {words.list([pool.name | some pool in pools])}"
