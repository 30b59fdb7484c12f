# METADATA
# description: Where the pod's node constraints stand in the object, and how to loosen them.
package archlint.lib.pins

import data.archlint.lib.fields
import data.archlint.lib.pod
import data.archlint.lib.selection

# METADATA
# description: Keys into the object, to the value that a constraint asks for.
path(rule) := pod.path_to(["runtimeClassName"]) if {
	inherited(rule)
} else := pod.path_to(rule.path) if {
	not _in_affinity(rule)
} else := pod.path_to(array.concat(rule.path, ["values", 0])) if {
	count(rule.values) == 1
} else := pod.path_to(rule.path)

# METADATA
# description: Holds for a constraint that the pod's RuntimeClass adds.
inherited(rule) if {
	rule.path[0] == "nodeSelector"
	not rule.path[1] in object.keys(fields.map(input.workload.pod.spec, "nodeSelector"))
}

# METADATA
# description: Remedies that take a constraint away.
removal(rule) := [{"action": "remove", "path": pod.path_to(_removable(rule))} | not inherited(rule)]

# METADATA
# description: Remedies that make a constraint accept a value; a list gains it, and a selector changes to it.
accepting(rule, value) := [{"action": "set", "path": pod.path_to(rule.path), "value": value}] if {
	rule.path[0] == "nodeSelector"
	not inherited(rule)
} else := [_set_values(rule, array.concat(rule.values, [value]))] if {
	_in_affinity(rule)
	rule.operator == "In"
} else := [_set_values(rule, rest)] if {
	rule.operator == "NotIn"
	rest := [other | some other in rule.values; other != value]
	count(rest) > 0
} else := []

# METADATA
# description: The remedy that sets one field below these keys into the spec.
setting(keys, field, value) := {"action": "set", "path": pod.path_to(array.concat(keys, [field])), "value": value}

# METADATA
# description: The remedies without repeats, in their order.
distinct(remedies) := [remedy | some i, remedy in remedies; not remedy in array.slice(remedies, 0, i)]

_in_affinity(rule) if rule.path[0] == "affinity"

_set_values(rule, values) := setting(rule.path, "values", values)

# A term left empty would match no node, so its last expression takes the whole requirement with it.
_removable(rule) := selection.required_path if {
	_in_affinity(rule)
	term := object.get(input.workload.pod.spec, array.slice(rule.path, 0, count(rule.path) - 2), {})
	count(fields.list(term, "matchExpressions")) + count(fields.list(term, "matchFields")) == 1
} else := rule.path
