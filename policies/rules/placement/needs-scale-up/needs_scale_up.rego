# METADATA
# title: The install waits for a new node
# description: >-
#   All replicas fit once a pool has grown, but not while every pool is at its smallest. Making a node takes minutes,
#   which can outlast the install's timeout. A DaemonSet never causes a node, and never gets this finding. One
#   finding stands for all the workloads of a source that wait on a profile.
# custom:
#   level: warning
#   advice: Allow for the wait in the install's timeout, or raise the pool's minimum.
package archlint.rules.placement.needs_scale_up

import data.archlint.lib.filters
import data.archlint.lib.messages
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.remedies
import data.archlint.lib.replicas
import data.archlint.lib.report
import data.archlint.lib.taints
import data.archlint.lib.words

findings contains finding if {
	placement.waits_for_a_node
	finding := report.finding(object.union(_why, {
		"message": $"{words.subject} waits for a new node on {data.profile.name}, and so does {_operation}",
		"details": array.flatten([_kept_off, _growing, _full, messages.toleration_hints(_tainted)]),
		"advice": _advice,
		"remedies": remedies.tolerate_pools(_tainted),
	}))
}

# The pod does start, so nobody has to fork the chart.
needs_no_placement_value := true

default _operation := "the install"

_operation := "every operation that runs it" if input.hook

_operation := "every run" if {
	not input.hook
	input.workload.controller == "job"
	input.workload.kind != "Job"
}

_standing := [pool | some pool in data.profile.pools; not pool.nodes.min == 0]

_tainted := [pool | some pool in filters.tainted_pools; not pool.nodes.min == 0]

_kept_off := [messages.pool_rejection(pool) | some pool in _standing]

_growing := [$"{words.pool(pool)}: takes it, once it has grown" |
	some pool in data.profile.pools
	pool.name in placement.pools
	pool.nodes.min != object.get(pool.nodes, "max", null)
]

_full := [$"The nodes that exist hold {pods}: {messages.limit_reason(replicas.at_first)}." |
	replicas.at_first.fit > 0
	pods := words.counted(replicas.at_first.fit, "pod")
]

# No cause names the workload, so that all those that wait for the same reason are shown as one.
_why := {"path": messages.limit_path(limit), "label": label, "cause": $"{data.profile.name}: {_full[0]}"} if {
	limit := replicas.at_first
	limit.fit > 0
	label := messages.limit_reason(limit)
} else := {"path": pod.path_to(["tolerations"]), "label": label, "cause": $"{data.profile.name}: {label}"} if {
	blocking := {taints.text(taint) | some pool in _tainted; some taint in filters.blocking_taints(pool)}
	count(blocking) > 0
	label := $"kept off the nodes that exist by {words.list(blocking)}"
} else := {
	"path": input.workload.path,
	"label": "no node for it exists yet",
	"cause": concat("; ", array.concat([data.profile.name], _kept_off)),
}

_advice := $"If it is a cluster add-on, {messages.how_to_tolerate(pool)}. Otherwise {_longer_timeout}" if {
	pool := [pool | some pool in _tainted; remedies.may_tolerate(pool)][0]
	pool.reserved
} else := $"To start on {pool.name}, {messages.how_to_tolerate(pool)}. Otherwise {_longer_timeout}" if {
	pool := [pool | some pool in _tainted; remedies.may_tolerate(pool)][0]
} else := $"Nothing in the pod needs to change, but {_longer_timeout}"

_longer_timeout := "give the install a timeout that allows for a new node, such as helm install --wait --timeout 15m."
