# METADATA
# title: Every pool that the pod selects has a taint that it does not tolerate
# description: >-
#   Only NoSchedule and NoExecute taints count. Tolerations that Kubernetes or the platform adds count as the pod's
#   own. A toleration that nearly matches is pointed out. It is only a warning where a RuntimeClass from outside the
#   release may add the toleration.
# custom:
#   level: error
#   advice: Add the narrowest toleration for the pool that the pod is meant for, or add a pool without the taint.
package archlint.rules.placement.untolerated_taint

import data.archlint.lib.fields
import data.archlint.lib.filters
import data.archlint.lib.messages
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.remedies
import data.archlint.lib.report
import data.archlint.lib.taints
import data.archlint.lib.words

findings contains finding if {
	placement.obstacle == "taint"
	missing := [taints.text(taint) | some taint in filters.blocking_taints(_likeliest)]
	finding := report.finding({
		"message": messages.unschedulable,
		"level": _level,
		"path": pod.path_to(["tolerations"]),
		"label": $"no toleration for {words.list(missing)}",
		"details": array.flatten([messages.pool_rejections, messages.toleration_hints(_pools), _unseen_class]),
		"advice": _advice,
		"remedies": remedies.tolerate_pools(_pools),
	})
}

default _level := null

_level := "warning" if count(_unseen_class) > 0

_pools := filters.tainted_pools

_likeliest := array.concat([pool | some pool in _pools; remedies.may_tolerate(pool)], _pools)[0]

default _advice := "The platform keeps these pools to itself, so select another."

_advice := $"To run on {_likeliest.name}, {messages.how_to_tolerate(_likeliest)}." if remedies.may_tolerate(_likeliest)

_unseen_class := [$"The RuntimeClass {name} is not in this release, so any tolerations that it adds were not seen." |
	name := fields.text(pod.spec, "runtimeClassName")
	name != ""
	not data.release.runtimeClasses[name]
]
