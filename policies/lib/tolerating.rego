# METADATA
# description: The tolerations that would let the workload's pod onto a pool, and those of its own that nearly do.
package archlint.lib.tolerating

import data.archlint.lib.admission
import data.archlint.lib.fields
import data.archlint.lib.filters
import data.archlint.lib.pins
import data.archlint.lib.pod
import data.archlint.lib.resources
import data.archlint.lib.taints
import data.archlint.lib.words

# METADATA
# description: The pools that the pod selects but does not tolerate, the likeliest to be meant for it first.
pools := [data.profile.pools[rank[3]] | some rank in sort({[too_small, pool.reserved, count(blocking(pool)), i] |
	some i, pool in data.profile.pools
	pool.name in {node.pool.name | some node in filters.judged; node.obstacle == "taint"}
	too_small := count(resources.lacking(pool, filters.needs.requests)) > 0
})]

blocking(pool) := taints.untolerated(pool, pod.spec)

needed(pool) := [taints.narrowest(taint) | some taint in blocking(pool)]

# METADATA
# description: Holds unless the platform refuses, or may refuse, a toleration that the pool calls for.
allowed(pool) if count({taint.key | some taint in blocking(pool)} & admission.risky_toleration_keys) == 0

# METADATA
# description: One remedy for each of these pools that the pod may tolerate.
remedies(candidates) := pins.distinct([{"action": "tolerate", "tolerations": needed(pool)} |
	some pool in candidates
	allowed(pool)
])

# METADATA
# description: Tolerations as YAML on one line.
snippet(tolerations) := concat(", ", [_flow(toleration) | some toleration in tolerations])

# METADATA
# description: What to add for a pool, as part of a sentence.
instruction(pool) := $"tolerate {snippet(needed(pool))}"

# METADATA
# description: Sentences on the pod's tolerations that look meant for a taint of these pools, but miss it.
near_misses(candidates) := sort({_near_miss(_as_text(toleration), taint) |
	some pool in candidates
	allowed(pool)
	some taint in blocking(pool)
	some toleration in fields.list(input.workload.pod.spec, "tolerations")
})

_flow(toleration) := concat("", ["{", concat(", ", entries), "}"]) if {
	entries := [$"{field}: {_scalar(field, toleration[field])}" | some field in _fields; toleration[field]]
}

_fields := ["key", "operator", "value", "effect"]

_scalar(field, text) := json.marshal(text) if field == "value"

else := text

_as_text(toleration) := {field: fields.text(toleration, field) | some field in _fields}

_near_miss(own, taint) := $"The toleration for {name} covers only {own.effect}, not {taint.effect}." if {
	taints.tolerates(object.remove(own, ["effect"]), taint)
	name := object.get({"": "every key"}, own.key, own.key)
} else := concat(" ", [
	$"The toleration for {own.key} has no value, so it matches only an empty one.",
	$"Give it value: {json.marshal(taint.value)} or operator: Exists.",
]) if {
	[own.key, own.value] == [taint.key, ""]
} else := $"The toleration for {own.key} has the value {values[0]}, and the taint has {values[1]}." if {
	own.key == taint.key
	values := [json.marshal(own.value), json.marshal(taint.value)]
} else := $"The pod tolerates {own.key}, but the taint's key is {taint.key}." if {
	words.confusable(own.key, taint.key)
}
