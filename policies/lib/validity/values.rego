package archlint.lib.validity

import data.archlint.lib.words

_faults contains _retyped(node, _refusal(node, [], problem, $"Write it as {wanted}.")) if {
	some node in _mistyped
	wanted := _shape_names[_shape(node.type)]
	problem := $"is {_described(node.value)}, where Kubernetes wants {wanted}"
}

_faults contains _refusal(node, [field], "is missing or empty, and Kubernetes requires it", $"Set {field}.") if {
	some node in _sound
	some field in _required[node.type]
	_is_empty(object.get(node.value, field, null))
}

_faults contains _recased(node, choices, _refusal(node, [], problem, $"Use {words.either(choices)}.")) if {
	some node in _sound
	choices := _enums[node.type]
	not node.value in choices
	not _is_unset(node)
	problem := $"is {_quoted(node.value)}, which Kubernetes does not know"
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

_is_empty(null)

_is_empty(value) if count(value) == 0

_is_unset(node) if {
	node.value == ""
	node.type != "InclusionPolicy"
}

_recased(node, choices, fault) := _replacing(fault, choice) if {
	some choice in choices
	lower(choice) == lower(node.value)
} else := fault
