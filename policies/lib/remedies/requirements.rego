package archlint.lib.remedies

import data.archlint.lib.fields
import data.archlint.lib.filters
import data.archlint.lib.labels
import data.archlint.lib.nodes
import data.archlint.lib.pod
import data.archlint.lib.selection

# METADATA
# description: Remedies that take a node requirement away.
drop_requirement(requirement) := [remove_field(pod.path_to(_removable(requirement))) |
	not pod.from_runtime_class(requirement)
]

# METADATA
# description: Remedies that make a node requirement accept a value; a list gains it, and a selector changes to it.
accept_value(requirement, value) := [set_field(pod.path_to(requirement.path), value)] if {
	requirement.path[0] == "nodeSelector"
	not pod.from_runtime_class(requirement)
} else := [_set_values(requirement, array.concat(requirement.values, [value]))] if {
	_in_affinity(requirement)
	requirement.operator == "In"
} else := [_set_values(requirement, rest)] if {
	requirement.operator == "NotIn"
	rest := [other | some other in requirement.values; other != value]
	count(rest) > 0
} else := []

# METADATA
# description: Remedies for a pod that selects no pool. Corrected values come before removals.
for_selector := distinct(array.flatten(array.concat(corrections, removals))) if {
	corrections := [accept_value(miss.requirement, meant_value(miss)) | some miss in filters.unmet_requirements]
	removals := [_give_up(miss.requirement) |
		some miss in filters.unmet_requirements
		miss.requirement.key != labels.os
	]
}

# METADATA
# description: The node's own value for a label, if an unmet requirement differs from it only in spelling.
meant_value(miss) := value if {
	miss.requirement.operator == "In"
	value := miss.node.labels[miss.requirement.key]
	some selected in miss.requirement.values
	_same_meaning(selected, value)
}

# A label that some node has only clashes with another. One that none has may be what keeps the pod off unfit nodes.
_give_up(requirement) := drop_requirement(requirement) if {
	requirement.key == labels.arch
} else := drop_requirement(requirement) if {
	some node in nodes.kinds
	selection.selects(node, [[requirement]])
} else := [unsafe(remedy) | some remedy in drop_requirement(requirement)]

_same_meaning(a, b) if lower(a) == lower(b)

_same_meaning(a, b) if {a, b} == {"", "true"}

_in_affinity(requirement) if requirement.path[0] == "affinity"

_set_values(requirement, values) := set_in_spec(requirement.path, "values", values)

# A term left empty would match no node, so its last expression takes the whole required affinity with it.
_removable(requirement) := selection.required_path if {
	_in_affinity(requirement)
	term := object.get(input.workload.pod.spec, array.slice(requirement.path, 0, count(requirement.path) - 2), {})
	count(fields.list(term, "matchExpressions")) + count(fields.list(term, "matchFields")) == 1
} else := requirement.path
