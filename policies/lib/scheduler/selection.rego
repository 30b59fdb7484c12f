# METADATA
# description: |
#   Node selection. A pod's nodeSelector, nodeName and required node affinity become terms, each a list of
#   requirements. A node is selected when it meets every requirement of some term.
package archlint.lib.selection

import data.archlint.lib.fields
import data.archlint.lib.labels
import data.archlint.lib.nodes

required_path := ["affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution"]

# METADATA
# description: Each requirement has `path`, its keys into the spec. An empty affinity term matches no node.
terms(spec) := [array.concat(common, own) |
	some i, term in rendered
	own := _affinity_requirements(term, array.concat(required_path, ["nodeSelectorTerms", i]))
	count(own) > 0
] if {
	rendered := fields.list(fields.map(spec, required_path), "nodeSelectorTerms")
	count(rendered) > 0
	common := _common_requirements(spec)
} else := [_common_requirements(spec)]

# METADATA
# description: Holds when every term asks for each of these labels, with no value but those given. An empty list is any.
demands(spec, wanted) if {
	alternatives := terms(spec)
	count(alternatives) > 0
	every term in alternatives {
		every key, values in wanted {
			some requirement in _on(term, key)
			requirement.operator == "In"
			_among(requirement.values, array.flatten([values]))
		}
	}
}

_among(_, [])

_among(values, given) if {
	every value in values {
		value in given
	}
}

# METADATA
# description: The terms with only their requirements on one label.
only(alternatives, key) := [_on(term, key) | some term in alternatives]

# METADATA
# description: The terms without their requirements on one label.
without(alternatives, key) := [[other | some other in term; other.key != key] | some term in alternatives]

# METADATA
# description: Holds when a node of this kind can be one that the pod selects and is given.
selects(node, alternatives) if {
	some term in alternatives
	_admits(node, term)
}

# METADATA
# description: As `selects`, by labels that the profile spells out.
selects_by_known_labels(node, alternatives) if {
	some term in alternatives
	_admits(node, term)
	every requirement in term {
		not labels.unnamed in nodes.values(node, requirement.key)
	}
}

# METADATA
# description: Holds when the pod selects every node of this kind, whatever its open labels are.
always_selects(node, alternatives) if {
	some term in alternatives
	asks_for(node.pool, term)
	every requirement in term {
		_always_meets(node, requirement)
	}
}

# METADATA
# description: Holds when the requirements on one label, taken alone, leave no node.
ruled_out_by(alternatives, key) if {
	count(alternatives) > 0
	count(nodes.kinds) > 0
	every term in alternatives {
		every node in nodes.kinds {
			not _meets(node, term, key)
		}
	}
}

# METADATA
# description: The labels on which a node fails a term.
unmet(node, term) := {requirement.key | some requirement in term; not _meets(node, term, requirement.key)}

# METADATA
# scope: document
# description: The values that a label may have on a selected node of this kind.
values(node, _, key) := {node.labels[key]} if node.labels[key]

values(node, alternatives, key) := {value |
	some term in alternatives
	_admits(node, term)
	some value in _solutions(node, term, key)
} if {
	not node.labels[key]
}

# METADATA
# scope: document
# description: Fails where a pool is only for pods that name a label, and the term does not.
asks_for(pool, _) if not pool.onlyForPodsSelecting

asks_for(pool, term) if {
	some key in array.flatten([pool.onlyForPodsSelecting])
	some requirement in term
	requirement.key == labels.canonical(key)
}

_admits(node, term) if {
	asks_for(node.pool, term)
	every requirement in term {
		_meets(node, term, requirement.key)
	}
}

_meets(node, term, key) if count(_solutions(node, term, key)) > 0

_always_meets(node, requirement) if {
	requirement.operator == "NotIn"
	not _meets(node, [object.union(requirement, {"operator": "In"})], requirement.key)
}

_always_meets(node, requirement) if {
	requirement.operator != "NotIn"
	every value in nodes.values(node, requirement.key) {
		labels.accepts(requirement, value)
	}
}

_solutions(node, term, key) := labels.solutions(array.concat(nodes.limits(node, key), _on(term, key)))

_on(term, key) := [requirement | some requirement in term; requirement.key == key]

_common_requirements(spec) := array.concat(
	[_placed(labels.equals(key, pairs[key]), ["nodeSelector", key]) | some key in sort(object.keys(pairs))],
	[_placed(labels.equals(labels.hostname, spec.nodeName), ["nodeName"]) | fields.text(spec, "nodeName") != ""],
) if {
	pairs := fields.map(spec, "nodeSelector")
}

_affinity_requirements(term, path) := [_placed(requirement, array.concat(path, [field, i])) |
	some field, override in {"matchExpressions": {}, "matchFields": _name_is_hostname}
	some i, expression in fields.list(term, field)
	requirement := object.union(labels.requirement(expression), override)
]

# matchFields can only name the node, and a kubelet gives its node's name as the hostname label.
_name_is_hostname := {"key": labels.hostname}

_placed(requirement, path) := object.union(requirement, {"key": labels.canonical(requirement.key), "path": path})
