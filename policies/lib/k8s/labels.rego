# METADATA
# description: |
#   Requirements on one label, each `{key, operator, values}`. Where a value is expected, null stands for a label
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
# description: The stable label for each deprecated one.
successors := {
	"beta.kubernetes.io/arch": "kubernetes.io/arch",
	"beta.kubernetes.io/instance-type": "node.kubernetes.io/instance-type",
	"beta.kubernetes.io/os": "kubernetes.io/os",
	"failure-domain.beta.kubernetes.io/region": "topology.kubernetes.io/region",
	"failure-domain.beta.kubernetes.io/zone": "topology.kubernetes.io/zone",
}

# METADATA
# description: The stable name of the arch and os labels, whose beta twins every kubelet also sets.
canonical(key) := object.get({"beta.kubernetes.io/arch": arch, "beta.kubernetes.io/os": os}, key, key)

# METADATA
# description: A rendered match expression as a requirement.
requirement(expression) := {
	"key": fields.text(expression, "key"),
	"operator": fields.text(expression, "operator"),
	"values": [fields.as_text(value) | some value in fields.list(expression, "values")],
}

equals(key, value) := {"key": key, "operator": "In", "values": [fields.as_text(value)]}

accepts(requirement, value) if {
	requirement.operator == "In"
	value in requirement.values
}

accepts(requirement, value) if {
	requirement.operator == "NotIn"
	not value in requirement.values
}

accepts(requirement, value) if {
	requirement.operator == "Exists"
	value != null
}

accepts(requirement, null) if requirement.operator == "DoesNotExist"

accepts(requirement, value) if {
	lowest := _lowest(requirement)
	lowest <= quantity.integer(value)
}

accepts(requirement, value) if {
	highest := _highest(requirement)
	highest >= quantity.integer(value)
}

# METADATA
# description: The values that meet all the requirements at once.
solutions(requirements) := {value |
	some value in _candidates(requirements)
	every requirement in requirements {
		_may_accept(requirement, value)
	}
}

# METADATA
# description: A label selector's requirements. Undefined for a missing selector, which matches nothing.
selector(rendered) := array.concat(
	[equals(key, pairs[key]) | some key in sort(object.keys(pairs))],
	[requirement(expression) | some expression in fields.list(rendered, "matchExpressions")],
) if {
	is_object(rendered)
	pairs := fields.map(rendered, "matchLabels")
}

# METADATA
# description: Holds when a map of labels meets all the requirements.
match(requirements, carried) if {
	every requirement in requirements {
		accepts(requirement, object.get(carried, requirement.key, null))
	}
}

_candidates(requirements) := lists[0] if {
	lists := [requirement.values | some requirement in requirements; requirement.operator == "In"]
	count(lists) > 0
} else := [] if {
	lowest := max({_lowest(requirement) | some requirement in requirements})
	lowest > min({_highest(requirement) | some requirement in requirements})
} else := [null, unnamed]

_may_accept(requirement, value) if accepts(requirement, value)

_may_accept(requirement, value) if {
	value == unnamed
	is_number(_bound(requirement))
}

_bound(requirement) := _lowest(requirement)

_bound(requirement) := _highest(requirement)

_lowest(requirement) := {"Gt": 1, "Gte": 0}[requirement.operator] + quantity.integer(requirement.values[0])

_highest(requirement) := {"Lt": -1, "Lte": 0}[requirement.operator] + quantity.integer(requirement.values[0])
