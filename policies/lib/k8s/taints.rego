# METADATA
# description: Matches tolerations to taints.
package archlint.lib.taints

import data.archlint.lib.fields

tolerates(toleration, taint) if {
	fields.text(toleration, "effect") in {"", taint.effect}
	fields.text(toleration, "key") in {"", taint.key}
	_value_matches(toleration, taint)
}

# METADATA
# description: The taints of a pool that keep a pod off it.
untolerated(pool, spec) := [taint |
	some taint in pool.taints
	taint.effect in _effects(spec)
	not _tolerated(taint, spec)
]

# METADATA
# description: As kubectl spells it, such as arch=arm64:NoSchedule.
text(taint) := $"{taint.key}:{taint.effect}" if taint.value == ""

else := $"{taint.key}={taint.value}:{taint.effect}"

# METADATA
# description: The toleration for this taint and no other.
narrowest(taint) := {"key": taint.key, "operator": "Exists", "effect": taint.effect} if taint.value == ""

else := {"key": taint.key, "operator": "Equal", "value": taint.value, "effect": taint.effect}

# A pod with a nodeName skips the scheduler, and the kubelet minds only NoExecute.
_effects(spec) := {"NoSchedule", "NoExecute"} if fields.text(spec, "nodeName") == ""

else := {"NoExecute"}

_tolerated(taint, spec) if {
	some toleration in fields.list(spec, "tolerations")
	tolerates(toleration, taint)
}

_value_matches(toleration, _) if toleration.operator == "Exists"

_value_matches(toleration, taint) if {
	fields.text(toleration, "key") != ""
	fields.text(toleration, "operator") in {"", "Equal"}
	fields.text(toleration, "value") == taint.value
}
