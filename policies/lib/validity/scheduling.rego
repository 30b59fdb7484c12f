package archlint.lib.validity

import data.archlint.lib.fields

# What the API server asks of the scheduling fields, beyond their types and spelling.

_faults contains _refusal(node, ["key"], "is empty, which needs operator Exists", advice) if {
	some node in _all("Toleration")
	fields.text(node.value, "key") == ""
	fields.text(node.value, "operator") in {"", "Equal"}
	advice := "Name the taint's key, or remove the toleration."
}

_faults contains _refusal(node, ["value"], "is set, which operator Exists forbids", advice) if {
	some node in _all("Toleration")
	node.value.operator == "Exists"
	fields.text(node.value, "value") != ""
	advice := "Remove the value, or use operator Equal."
}

_faults contains _refusal(node, ["tolerationSeconds"], "is set, which needs effect NoExecute", advice) if {
	some node in _all("Toleration")
	is_number(node.value.tolerationSeconds)
	fields.text(node.value, "effect") != "NoExecute"
	advice := "Remove tolerationSeconds, or set the effect."
}

_faults contains _refusal(node, ["values"], problem, $"Give {wanted}, or use another operator.") if {
	some node in _sound
	endswith(node.type, "Expression")
	node.value.operator in _enums[_structs[node.type].operator]
	given := count(fields.list(node.value, "values"))
	wanted := _values_wanted(node)
	not [wanted, min([given, 2])] in {["none", 0], ["exactly one", 1], ["at least one", 1], ["at least one", 2]}
	problem := $"holds {given}, and operator {node.value.operator} takes {wanted}"
}

# A preference may name a value that no label can have.
_faults contains _misspelled(node, ["values", i], value, "LabelValue") if {
	some node in _all("NodeExpression")
	node.keys[2] == "requiredDuringSchedulingIgnoredDuringExecution"
	some i, value in fields.list(node.value, "values")
	is_string(value)
	value != ""
	not _spells("LabelValue", value)
}

_faults contains _refusal(node, [field], $"is {value}, which is out of range", $"Use {low} to {high}.") if {
	some node in _sound
	some field, [low, high] in _ranges[node.type]
	value := node.value[field]
	is_number(value)
	sort([low, value, high])[1] != value
}

_faults contains _refusal(node, ["minDomains"], "is set, which needs DoNotSchedule", "Remove minDomains.") if {
	some node in _all("Spread")
	node.value.whenUnsatisfiable == "ScheduleAnyway"
	is_number(node.value.minDomains)
}

_faults contains _refusal(later, ["topologyKey"], problem, "Keep one of the two constraints.") if {
	constraints := _all("Spread")
	some earlier in constraints
	some later in constraints
	earlier.keys < later.keys
	earlier.value.topologyKey == later.value.topologyKey
	earlier.value.whenUnsatisfiable == later.value.whenUnsatisfiable
	problem := "repeats an earlier constraint with the same whenUnsatisfiable"
}

_faults contains _refusal(node, [field], "is set, which needs a labelSelector", "Add a labelSelector.") if {
	some node in _selecting
	some field in ["matchLabelKeys", "mismatchLabelKeys"]
	_structs[node.type][field]
	count(fields.list(node.value, field)) > 0
	not is_object(object.get(node.value, "labelSelector", null))
}

_faults contains _refusal(node, ["matchLabelKeys", i], "is also in mismatchLabelKeys", "Keep it in one list.") if {
	some node in _all("PodTerm")
	some i, key in fields.list(node.value, "matchLabelKeys")
	key in fields.list(node.value, "mismatchLabelKeys")
}

# The server adds the pod's own value of each key to the selector, and then finds the key there twice.
_faults contains _fault("pods-refused", keys, "is also in the labelSelector", "Keep it in one of the two.") if {
	some node in _selecting
	some i, key in fields.list(node.value, "matchLabelKeys")
	input.workload.pod.labels[key]
	key in _selected_keys(node.value.labelSelector)
	keys := array.concat(node.keys, ["matchLabelKeys", i])
}

_faults contains _fault("pods-refused", ["nodeSelector", key], problem, "Remove it, or use another class.") if {
	spec := input.workload.pod.spec
	some key, value in data.release.runtimeClasses[spec.runtimeClassName].scheduling.nodeSelector
	fields.as_text(spec.nodeSelector[key]) != fields.as_text(value)
	problem := $"conflicts with RuntimeClass {spec.runtimeClassName}, which selects {_quoted(value)}"
}

_values_wanted(node) := "exactly one" if {
	node.type == "FieldExpression"
} else := "at least one" if {
	node.value.operator in {"In", "NotIn"}
} else := "exactly one" if {
	node.value.operator in {"Gt", "Lt"}
} else := "none"

_ranges := {
	"NodePreference": {"weight": [1, 100]},
	"PodPreference": {"weight": [1, 100]},
	"Port": {"containerPort": [1, 65535], "hostPort": [0, 65535]},
	"Spread": {"maxSkew": [1, 2147483647], "minDomains": [1, 2147483647]},
}

_selecting := array.concat(_all("PodTerm"), _all("Spread"))

_selected_keys(selector) := object.keys(fields.map(selector, "matchLabels")) | {expression.key |
	some expression in fields.list(selector, "matchExpressions")
}
