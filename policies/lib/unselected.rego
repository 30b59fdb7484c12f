# METADATA
# description: The finding on a pod that selects no pool, but for its message.
package archlint.lib.unselected

import data.archlint.lib.filters
import data.archlint.lib.labels
import data.archlint.lib.nodes
import data.archlint.lib.pins
import data.archlint.lib.pod
import data.archlint.lib.reasons
import data.archlint.lib.selection
import data.archlint.lib.words

finding := {
	"path": pins.path(_culprits[0].rule),
	"label": $"no pool matches on {_culprits[0].rule.key}",
	"details": array.concat(reasons.pool_by_pool, _near_misses),
	"advice": "Correct or remove the selector. If the nodes do have such a label, add it to the profile.",
	"remedies": pins.distinct(array.concat(_corrections, _removals)),
} if {
	count(_culprits) > 0
} else := {
	"path": pod.path_to(selection.required_path),
	"details": reasons.pool_by_pool,
	"advice": "Remove the empty term, or give it an expression.",
	"remedies": [{"action": "remove", "path": pod.path_to(selection.required_path)}],
} if {
	count(filters.needs.terms) == 0
} else := {"path": input.workload.path, "details": reasons.pool_by_pool}

# A platform label comes last, since an image may need it.
_culprits := array.concat(
	[culprit | some culprit in _failing; not _pins_a_platform(culprit.rule)],
	[culprit | some culprit in _failing; _pins_a_platform(culprit.rule)],
)

_failing := [{"node": miss.node, "rule": rule} |
	some miss in reasons.nearest_misses(nodes.kinds)
	some rule in miss.rules
]

_pins_a_platform(rule) if rule.key in {labels.arch, labels.os}

_removals := array.flatten([pins.removal(culprit.rule) | some culprit in _culprits; culprit.rule.key != labels.os])

_corrections := array.flatten([pins.accepting(culprit.rule, value) |
	some culprit in _culprits
	value := _meant_value(culprit)
])

_meant_value(culprit) := value if {
	culprit.rule.operator == "In"
	value := culprit.node.labels[culprit.rule.key]
	some selected in culprit.rule.values
	_same_meaning(selected, value)
}

_same_meaning(a, b) if lower(a) == lower(b)

_same_meaning(a, b) if {a, b} == {"", "true"}

_near_misses := sort(_wrong_values | _wrong_keys)

_wrong_values contains $"A value must match exactly: select {culprit.rule.key}: {json.marshal(value)}." if {
	some culprit in _culprits
	value := _meant_value(culprit)
}

_wrong_keys contains $"The pod selects on {culprit.rule.key}, but the label on {culprit.node.pool.name} is {key}." if {
	some culprit in _culprits
	not culprit.node.labels[culprit.rule.key]
	some key, _ in culprit.node.labels
	words.confusable(culprit.rule.key, key)
}
