package archlint.lib.validity

import data.archlint.lib.fields
import data.archlint.lib.words

# What the API server asks of the scheduling fields, beyond their types and spelling.

_faults contains fault if {
	_has_any({"LabelSelectorRequirement", "NodeSelectorRequirement", "PodSpec", "Toleration"})
	some fault in _placing_faults
}

_placing_faults contains _refusal(node, ["key"], "is empty, which needs operator Exists", advice) if {
	some node in _all("Toleration")
	fields.text(node.value, "key") == ""
	fields.text(node.value, "operator") in {"", "Equal"}
	advice := "Name the taint's key, or remove the toleration."
}

_placing_faults contains _refusal(node, ["value"], "is set, which operator Exists forbids", advice) if {
	some node in _all("Toleration")
	node.value.operator == "Exists"
	fields.text(node.value, "value") != ""
	advice := "Remove the value, or use operator Equal."
}

_placing_faults contains _refusal(node, ["tolerationSeconds"], "is set, which needs effect NoExecute", advice) if {
	some node in _all("Toleration")
	is_number(node.value.tolerationSeconds)
	fields.text(node.value, "effect") != "NoExecute"
	advice := "Remove tolerationSeconds, or set the effect."
}

_placing_faults contains _refusal(node, ["values"], problem, $"Give {wanted}, or use another operator.") if {
	some node in _all_of(["LabelSelectorRequirement", "NodeSelectorRequirement"])
	node.value.operator in {"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"}
	given := count(fields.list(node.value, "values"))
	wanted := _values_wanted(node)
	not [wanted, min([given, 2])] in {["none", 0], ["exactly one", 1], ["at least one", 1], ["at least one", 2]}
	problem := $"has {words.counted(given, "item")}, and operator {node.value.operator} takes {wanted}"
}

# A preference may name a value that no label can have.
_placing_faults contains _misspelled(node, ["values", i], value, "LabelValue") if {
	some node in _all("NodeSelectorRequirement")
	"matchExpressions" in node.keys
	node.keys[3] == "requiredDuringSchedulingIgnoredDuringExecution"
	some i, value in fields.list(node.value, "values")
	is_string(value)
	value != ""
	not _spells("LabelValue", value)
}

_placing_faults contains _unsupported(node, [field], choices) if {
	some node in _all("NodeSelectorRequirement")
	"matchFields" in node.keys
	some field, choices in {"key": ["metadata.name"], "operator": ["In", "NotIn"]}
	_has(node, field)
	not node.value[field] in choices
}

_placing_faults contains _misspelled(node, ["values", i], value, "Name") if {
	some node in _all("NodeSelectorRequirement")
	"matchFields" in node.keys
	some i, value in node.value.values
	is_string(value)
	not _spells("Name", value)
}

_placing_faults contains _refusal(node, ["minDomains"], "is set, which needs DoNotSchedule", "Remove minDomains.") if {
	some node in _all("TopologySpreadConstraint")
	node.value.whenUnsatisfiable == "ScheduleAnyway"
	is_number(node.value.minDomains)
}

_placing_faults contains _refusal(node, [field], "is set, which needs a labelSelector", "Add a labelSelector.") if {
	some node in _selecting
	some field in ["matchLabelKeys", "mismatchLabelKeys"]
	count(fields.list(node.value, field)) > 0
	not is_object(object.get(node.value, "labelSelector", null))
}

_placing_faults contains _refusal(node, ["matchLabelKeys", i], "is also in mismatchLabelKeys", advice) if {
	some node in _all("PodAffinityTerm")
	some i, key in fields.list(node.value, "matchLabelKeys")
	key in fields.list(node.value, "mismatchLabelKeys")
	advice := "Keep it in one list."
}

# The server adds the pod's own value of each key to the selector, and then finds the key there twice.
_placing_faults contains _fault("pods-refused", keys, "is also in the labelSelector", "Keep it in one of the two.") if {
	some node in _selecting
	some i, key in fields.list(node.value, "matchLabelKeys")
	input.workload.pod.labels[key]
	key in _selected_keys(node.value.labelSelector)
	keys := array.concat(node.keys, ["matchLabelKeys", i])
}

_placing_faults contains _fault("pods-refused", ["pod", "nodeSelector", key], problem, advice) if {
	spec := input.workload.pod.spec
	some key, value in data.release.runtimeClasses[spec.runtimeClassName].scheduling.nodeSelector
	fields.as_text(spec.nodeSelector[key]) != fields.as_text(value)
	problem := $"conflicts with RuntimeClass {spec.runtimeClassName}, which selects {_quoted(value)}"
	advice := "Remove it, or use another class."
}

_values_wanted(node) := "exactly one" if {
	"matchFields" in node.keys
} else := "at least one" if {
	node.value.operator in {"In", "NotIn"}
} else := "exactly one" if {
	node.value.operator in {"Gt", "Lt"}
} else := "none"

_selecting := _all_of(["PodAffinityTerm", "TopologySpreadConstraint"])

_selected_keys(selector) := object.keys(fields.map(selector, "matchLabels")) | {expression.key |
	some expression in fields.list(selector, "matchExpressions")
}
