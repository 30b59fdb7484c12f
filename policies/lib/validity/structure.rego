package archlint.lib.validity

import data.archlint.lib.version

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

_member_type(parent, key, value) := _field_type(parent.type, key, value) if {
	is_string(key)
} else := substring(parent.type, 2, -1) if {
	startswith(parent.type, "[]")
}

_field_type(type, key, value) := _structs[type][key] if value != null

_field_type(type, _, _) := _maps[type]

# A null field is absent, but a null in a list or a map is stored as its type's zero.
_stored(value, type) := value if {
	value != null
} else := {} if {
	_structs[type]
} else := 0 if {
	type == "Quantity"
} else := ""

_shape(type) := "object" if {
	_is_mapping(type)
} else := "array" if {
	startswith(type, "[]")
} else := object.get(_scalar_shapes, type, "string")

_is_mapping(type) if _structs[type]

_is_mapping(type) if _maps[type]

_scalar_shapes := {"Quantity": "quantity", "any": "any", "boolean": "boolean", "int32": "integer", "int64": "integer"}

_has_shape(node) if type_name(node.value) == _shape(node.type)

_has_shape(node) if node.type == "any"

_has_shape(node) if {
	node.type == "Quantity"
	type_name(node.value) in {"number", "string"}
}

_has_shape(node) if {
	is_number(node.value)
	round(node.value) == node.value
	abs(node.value) <= {"int32": 2147483647, "int64": 9223372036854775807}[node.type]
}

_mistyped := [node | some node in _nodes; not _has_shape(node)]

# A value is judged only if it and its own fields have the right type, so that one slip is one finding.
_unsound contains keys if {
	some node in _mistyped
	some keys in [node.keys, array.slice(node.keys, 0, count(node.keys) - 1)]
}

_sound := _nodes if count(_mistyped) == 0

else := [node | some node in _nodes; not node.keys in _unsound]

_all(type) := [node | some node in _sound; node.type == type]
