package archlint.lib.messages

import data.archlint.lib.fields
import data.archlint.lib.filters
import data.archlint.lib.remedies
import data.archlint.lib.taints
import data.archlint.lib.words

# METADATA
# description: Tolerations as YAML on one line.
toleration_yaml(tolerations) := concat(", ", [_flow(toleration) | some toleration in tolerations])

# METADATA
# description: What to add for a pool, as part of a sentence.
how_to_tolerate(pool) := $"tolerate {toleration_yaml(remedies.tolerations_for(pool))}"

# METADATA
# description: Sentences on the pod's tolerations that look meant for a taint of these pools, but miss it.
toleration_hints(candidates) := sort({_near_miss(_as_text(toleration), taint) |
	some pool in candidates
	remedies.may_tolerate(pool)
	some taint in filters.blocking_taints(pool)
	some toleration in fields.list(input.workload.pod.spec, "tolerations")
})

_flow(toleration) := concat("", ["{", concat(", ", entries), "}"]) if {
	entries := [$"{field}: {_scalar(field, text)}" | some field in _toleration_fields; text := toleration[field]]
}

_toleration_fields := ["key", "operator", "value", "effect"]

_scalar(field, text) := json.marshal(text) if field == "value"

else := text

_as_text(toleration) := {field: fields.text(toleration, field) | some field in _toleration_fields}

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
