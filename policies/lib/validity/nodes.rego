package archlint.lib.validity

import data.archlint.lib.words

# A node is a value of a built-in type, as {keys, type, value}.
_nodes[type] := [{"keys": keys, "type": type, "value": _at(keys)} | some keys in places] if {
	some type, places in input.decoded.places
}

_at(keys) := object.get(input.decoded.stored, keys, null)

# A check between fields skips a node of which one is at fault or unknown, so that one slip is one finding.
_all(type) := [node | some node in _nodes[type]; not null in node.value]

_all_of(types) := [node | some type in types; some node in _all(type)]

_has_any(types) if count(types & object.keys(_nodes)) > 0

_child(node, keys) := {"keys": array.concat(node.keys, keys), "value": object.get(node.value, keys, null)}

_items(node, field) := [_child(node, [field, i]) | some i, item in node.value[field]; is_object(item)]

# A field's value, or each of its items, with its keys.
_members(field, value) := [[[field, i], item] | some i, item in value] if is_array(value)

else := [[[field], value]]

_text(node, field) := object.get(node.value, field, "")

_has(node, field) if not _is_empty(object.get(node.value, field, ""))

_is_empty(value) if count(value) == 0

_kind := input.object.kind if input.api.served == "built-in"

# `problem` completes a sentence that starts with the field's name.
_fault(effect, keys, problem, advice) := {"effect": effect, "keys": keys, "problem": problem, "advice": advice}

_refusal(node, keys, problem, advice) := _fault("refused", array.concat(node.keys, keys), problem, advice)

_missing(node, field) := _refusal(node, [field], "is missing or empty, and Kubernetes requires it", $"Set {field}.")

_needed(node, field, why) := _refusal(node, [field], $"is missing or empty, and {why} needs it", $"Set {field}.")

# To remove it changes what the author asked for, so the fix needs their consent.
_forbidden(node, field, why) := object.union(fault, {"removable": "unsafe"}) if {
	fault := _refusal(node, [field], $"is set, which {why} forbids", $"Remove {field}.")
}

_unsupported(node, keys, choices) := _recased(value, choices, _refusal(node, keys, problem, advice)) if {
	value := object.get(node.value, keys, "")
	problem := $"is {_quoted(value)}, which is not allowed here"
	advice := $"Use {words.either(choices)}."
}

_replacing(fault, value) := object.union(fault, {"replacement": value})

_recased(value, choices, fault) := _replacing(fault, choice) if {
	some choice in choices
	lower(choice) == lower(value)
} else := fault

# Index → text, for the items that repeat an earlier one.
_repeats(texts) := {i: text |
	some i, text in texts
	is_string(text)
	text != ""
	text in array.slice(texts, 0, i)
}

_quoted(value) := json.marshal($"{substring(value, 0, 80)}...") if {
	is_string(value)
	count(value) > 100
} else := json.marshal(value)
