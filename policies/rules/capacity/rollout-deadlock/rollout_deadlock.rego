# METADATA
# title: A rolling update cannot start its first new pod
# description: >-
#   The workload installs, and its update strategy takes no old pod away until a new one is ready. The first upgrade
#   hangs if the old pods fill every place that it can use, if one holds a ReadWriteOnce or ReadWriteOncePod claim of
#   the release, or if a ResourceQuota has no room for one more pod. With the default of 25%, maxUnavailable is 0 up to
#   three replicas.
# custom:
#   level: warning
#   traits: [once-placed]
#   advice: Set maxUnavailable to 1, or use the Recreate strategy.
package archlint.rules.capacity.rollout_deadlock

import data.archlint.lib.messages
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.remedies
import data.archlint.lib.replicas
import data.archlint.lib.report
import data.archlint.lib.rollout
import data.archlint.lib.words

findings contains finding if {
	rollout.only_surges
	placement.active
	_limit
	finding := report.finding({
		"message": $"{words.subject} installs on {data.profile.name}, but an update never places its first new pod",
		"path": array.concat(rollout.strategy.path, ["rollingUpdate", "maxUnavailable"]),
		"label": "no old pod may stop before a new one is ready",
		"details": [$"There is no place for one more pod: {messages.limit_reason(_limit)}.", _unavailable],
		"advice": _advice,
		"remedies": _remedies,
	})
}

_limit := replicas.while_updating if {
	replicas.wanted > 0
	replicas.at_most.fit >= replicas.wanted
	replicas.while_updating.fit == replicas.wanted
}

# A DaemonSet's new pod must go onto the node of the old one.
_limit := replicas.lasting_exclusive[0] if {
	pod.is_daemon
	count(placement.reachable) > 0
}

default _unavailable := "maxUnavailable is 0."

_unavailable := $"maxUnavailable is {rollout.strategy.maxUnavailable} of {pods}, which rounds down to 0." if {
	not rollout.strategy.maxUnavailable in {0, "0%"}
	pods := words.counted(replicas.wanted, "pod")
}

default _advice := "Set rollingUpdate.maxUnavailable: 1, or type: Recreate, in its strategy."

_advice := "Set maxSurge: 0 and maxUnavailable: 1." if pod.is_daemon

_remedies := [remedies.unsafe(_set(["rollingUpdate"], {"maxSurge": 0, "maxUnavailable": 1}))] if pod.is_daemon

else := [_one_unavailable, remedies.unsafe(_set([], {"type": "Recreate"}))]

# It is safe only where a percentage happens to round down, and other replicas keep serving.
_one_unavailable := _set(["rollingUpdate", "maxUnavailable"], 1) if {
	not rollout.strategy.maxUnavailable in {0, "0%"}
	replicas.wanted > 1
} else := remedies.unsafe(_set(["rollingUpdate", "maxUnavailable"], 1))

_set(keys, value) := remedies.set_field(array.concat(rollout.strategy.path, keys), value)
