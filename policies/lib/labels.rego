# METADATA
# description: |
#   Constraints on one label, each `{key, operator, values}`. Where a value is expected, null stands for a label
#   that is absent.
package archlint.lib.labels

import data.archlint.lib.fields
import data.archlint.lib.quantity

arch := "kubernetes.io/arch"

os := "kubernetes.io/os"

hostname := "kubernetes.io/hostname"

zone := "topology.kubernetes.io/zone"

# METADATA
# description: Among solutions, stands for endlessly many values. No label can have it.
unnamed := "?"

# METADATA
# description: The stable name of the arch and os labels, whose beta twins every kubelet also sets.
canonical(key) := object.get({"beta.kubernetes.io/arch": arch, "beta.kubernetes.io/os": os}, key, key)

# METADATA
# description: A rendered match expression as a constraint.
constraint(expression) := {
	"key": fields.text(expression, "key"),
	"operator": fields.text(expression, "operator"),
	"values": [fields.as_text(value) | some value in fields.list(expression, "values")],
}

equals(key, value) := {"key": key, "operator": "In", "values": [fields.as_text(value)]}

accepts(rule, value) if {
	rule.operator == "In"
	value in rule.values
}

accepts(rule, value) if {
	rule.operator == "NotIn"
	not value in rule.values
}

accepts(rule, value) if {
	rule.operator == "Exists"
	value != null
}

accepts(rule, null) if rule.operator == "DoesNotExist"

accepts(rule, value) if {
	lowest := _lowest(rule)
	lowest <= quantity.integer(value)
}

accepts(rule, value) if {
	highest := _highest(rule)
	highest >= quantity.integer(value)
}

# METADATA
# description: The values that meet all the constraints at once.
solutions(rules) := {value |
	some value in _candidates(rules)
	every rule in rules {
		_may_accept(rule, value)
	}
}

# METADATA
# description: A label selector's constraints. Undefined for a missing selector, which matches nothing.
selector(rendered) := array.concat(
	[equals(key, pairs[key]) | some key in sort(object.keys(pairs))],
	[constraint(expression) | some expression in fields.list(rendered, "matchExpressions")],
) if {
	is_object(rendered)
	pairs := fields.map(rendered, "matchLabels")
}

# METADATA
# description: Holds when a map of labels meets all the constraints.
match(rules, carried) if {
	every rule in rules {
		accepts(rule, object.get(carried, rule.key, null))
	}
}

_candidates(rules) := lists[0] if {
	lists := [rule.values | some rule in rules; rule.operator == "In"]
	count(lists) > 0
} else := [] if {
	max({_lowest(rule) | some rule in rules}) > min({_highest(rule) | some rule in rules})
} else := [null, unnamed]

_may_accept(rule, value) if accepts(rule, value)

_may_accept(rule, value) if {
	value == unnamed
	is_number(_bound(rule))
}

_bound(rule) := _lowest(rule)

_bound(rule) := _highest(rule)

_lowest(rule) := step + quantity.integer(rule.values[0]) if step := {"Gt": 1, "Gte": 0}[rule.operator]

_highest(rule) := step + quantity.integer(rule.values[0]) if step := {"Lt": -1, "Lte": 0}[rule.operator]
