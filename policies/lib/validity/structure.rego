package archlint.lib.validity

import data.archlint.lib.version
import data.archlint.lib.words

# Every checked value of the pod, as {keys, type, value}. Rego has no recursion, so the levels are spelled out.
_nodes := array.flatten([top, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth, _below(tenth)]) if {
	top := [{"keys": [], "type": "PodSpec", "value": _known_spec}]
	second := _below(top)
	third := _below(second)
	fourth := _below(third)
	fifth := _below(fourth)
	sixth := _below(fifth)
	seventh := _below(sixth)
	eighth := _below(seventh)
	ninth := _below(eighth)
	tenth := _below(ninth)
}

_known_spec := object.remove(input.workload.pod.spec, ["resources"]) if {
	_drops_pod_resources
} else := input.workload.pod.spec

_drops_pod_resources if {
	version.minor < 34
	not input.workload.partial
}

_below(parents) := [{"keys": array.concat(parent.keys, [key]), "type": type, "value": _stored(value, type)} |
	some parent in parents
	some key, value in parent.value
	type := _member_type(parent, key, value)
]

_member_type(parent, key, value) := _structs[parent.type][key] if {
	value != null
	_structs[parent.type]
} else := _maps[parent.type] if {
	is_string(key)
} else := substring(parent.type, 2, -1) if {
	is_number(key)
	startswith(parent.type, "[]")
}

# A null field is absent, but a null in a list or a map is stored as its type's zero.
_stored(value, type) := value if {
	value != null
} else := {} if {
	_structs[type]
} else := 0 if {
	type == "Quantity"
} else := ""

_shape(type) := "object" if {
	_structs[type]
} else := "object" if {
	_maps[type]
} else := "array" if {
	startswith(type, "[]")
} else := object.get(_scalar_shapes, type, "string")

_scalar_shapes := {"Quantity": "quantity", "any": "any", "boolean": "boolean", "int32": "integer", "int64": "integer"}

_has_shape(node) if type_name(node.value) == _shape(node.type)

_has_shape(node) if node.type == "any"

_has_shape(node) if {
	node.type == "Quantity"
	type_name(node.value) in {"number", "string"}
}

_has_shape(node) if {
	ceiling := {"int32": 2147483647, "int64": 9223372036854775807}[node.type]
	round(node.value) == node.value
	abs(node.value) <= ceiling
}

_mistyped := [node | some node in _nodes; not _has_shape(node)]

# A value is judged only if it and its own fields have the right type, so that one slip is one finding.
_unsound contains keys if {
	some node in _mistyped
	some keys in [node.keys, array.slice(node.keys, 0, count(node.keys) - 1)]
}

_sound := [node | some node in _nodes; not node.keys in _unsound]

_all(type) := [node | some node in _sound; node.type == type]

_faults contains _retyped(node, _refusal(node, [], problem, $"Write it as {wanted}.")) if {
	some node in _mistyped
	wanted := _shape_names[_shape(node.type)]
	problem := $"is {_described(node.value)}, where Kubernetes wants {wanted}"
}

_shape_names := {
	"array": "a list",
	"boolean": "true or false",
	"integer": "a whole number",
	"object": "a mapping",
	"quantity": "a quantity",
	"string": "a string",
}

_described(value) := _shape_names[type_name(value)] if {
	type_name(value) in {"array", "object"}
} else := $"the {type_name(value)} {_quoted(value)}"

_retyped(node, fault) := object.union(fault, {"replacement": text, "advice": $"Quote it: \"{text}\"."}) if {
	_shape(node.type) == "string"
	type_name(node.value) in {"boolean", "number"}
	text := _quoted(node.value)
} else := object.union(fault, {"replacement": json.unmarshal(node.value), "advice": "Remove the quotes."}) if {
	regex.match({"boolean": `^(true|false)$`, "integer": `^[1-9]\d{0,8}$`}[_shape(node.type)], node.value)
} else := fault

_faults contains _refusal(node, [field], "is missing or empty, and Kubernetes requires it", $"Set {field}.") if {
	some node in _sound
	some field in _required[node.type]
	_is_empty(object.get(node.value, field, null))
}

_is_empty(null)

_is_empty(value) if count(value) == 0

_faults contains _recased(node, choices, _refusal(node, [], problem, $"Use {words.either(choices)}.")) if {
	some node in _sound
	choices := _enums[node.type]
	not node.value in choices
	not _is_unset(node)
	problem := $"is {_quoted(node.value)}, which Kubernetes does not know"
}

_is_unset(node) if {
	node.value == ""
	node.type != "InclusionPolicy"
}

_recased(node, choices, fault) := _replacing(fault, choice) if {
	some choice in choices
	lower(choice) == lower(node.value)
} else := fault
