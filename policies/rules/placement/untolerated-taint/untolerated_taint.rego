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
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.reasons
import data.archlint.lib.taints
import data.archlint.lib.tolerating
import data.archlint.lib.words

findings contains finding if {
	placement.obstacle == "taint"
	missing := [taints.text(taint) | some taint in tolerating.blocking(_likeliest)]
	finding := {
		"message": reasons.stuck,
		"level": _level,
		"path": pod.path_to(["tolerations"]),
		"label": $"no toleration for {words.list(missing)}",
		"details": array.flatten([reasons.pool_by_pool, tolerating.near_misses(tolerating.pools), _unseen_class]),
		"advice": _advice,
		"remedies": tolerating.remedies(tolerating.pools),
	}
}

default _level := "error"

_level := "warning" if count(_unseen_class) > 0

_likeliest := array.concat([pool | some pool in tolerating.pools; tolerating.allowed(pool)], tolerating.pools)[0]

default _advice := "The platform keeps these pools to itself, so select another."

_advice := $"To run on {_likeliest.name}, {tolerating.instruction(_likeliest)}." if tolerating.allowed(_likeliest)

_unseen_class := [$"The RuntimeClass {name} is not in this release, so any tolerations that it adds were not seen." |
	name := fields.text(pod.spec, "runtimeClassName")
	name != ""
	not data.release.runtimeClasses[name]
]
