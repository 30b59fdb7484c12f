# METADATA
# title: The install waits for a new node
# description: >-
#   All replicas fit once a pool has grown, but not while every pool is at its smallest. Making a node takes minutes,
#   which can outlast the install's timeout. A DaemonSet never causes a node, and never gets this finding.
# custom:
#   level: warning
#   advice: Allow for the wait in the install's timeout, or raise the pool's minimum.
package archlint.rules.placement.needs_scale_up

import data.archlint.lib.crowding
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.reasons
import data.archlint.lib.replicas
import data.archlint.lib.taints
import data.archlint.lib.tolerating
import data.archlint.lib.words

findings contains object.union(finding, _why) if {
	placement.waits_for_a_node
	finding := {
		"message": $"{words.subject} waits for a new node on {data.profile.name}, and so does {_operation}",
		"details": array.flatten([_kept_off, _growing, _full, tolerating.near_misses(_tainted)]),
		"advice": _advice,
		"remedies": tolerating.remedies(_tainted),
	}
}

default _operation := "the install"

_operation := "every operation that runs it" if input.hook

_operation := "every run" if {
	not input.hook
	input.workload.controller == "job"
	input.workload.kind != "Job"
}

_standing := [pool | some pool in data.profile.pools; not pool.nodes.min == 0]

_tainted := [pool | some pool in tolerating.pools; not pool.nodes.min == 0]

_kept_off := [reasons.line(pool) | some pool in _standing]

_growing := [$"{words.pool(pool)}: takes it, once it has grown" |
	some pool in data.profile.pools
	pool.name in placement.pools
	pool.nodes.min != object.get(pool.nodes, "max", null)
]

_full := [$"The nodes that exist hold {pods}: {crowding.reason(replicas.at_first)}." |
	replicas.at_first.fit > 0
	pods := words.counted(replicas.at_first.fit, "pod")
]

# No cause names the workload, so that all those that wait for the same reason are shown as one.
_why := {"path": crowding.path(limit), "label": label, "cause": $"{data.profile.name}: {_full[0]}"} if {
	limit := replicas.at_first
	limit.fit > 0
	label := crowding.reason(limit)
} else := {"path": pod.path_to(["tolerations"]), "label": label, "cause": $"{data.profile.name}: {label}"} if {
	blocking := {taints.text(taint) | some pool in _tainted; some taint in tolerating.blocking(pool)}
	count(blocking) > 0
	label := $"kept off the nodes that exist by {words.list(blocking)}"
} else := {
	"path": input.workload.path,
	"label": "no node for it exists yet",
	"cause": concat("; ", array.concat([data.profile.name], _kept_off)),
}

_advice := $"If it is a cluster add-on, {tolerating.instruction(pool)}. Otherwise {_longer_timeout}" if {
	pool := [pool | some pool in _tainted; tolerating.allowed(pool)][0]
	pool.reserved
} else := $"To start on {pool.name}, {tolerating.instruction(pool)}. Otherwise {_longer_timeout}" if {
	pool := [pool | some pool in _tainted; tolerating.allowed(pool)][0]
} else := $"Nothing in the pod needs to change, but {_longer_timeout}"

_longer_timeout := "give the install a timeout that allows for a new node, such as helm install --wait --timeout 15m."
