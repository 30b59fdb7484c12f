package archlint.lib.validity

_faults contains _misspelled(node, [], node.value, node.type) if {
	some node in _sound
	_syntax[node.type]
	not [node.type, node.value] in {["LabelValue", ""], ["Name", ""]}
	not _spells(node.type, node.value)
}

_faults contains _misspelled(node, [key], key, "LabelKey") if {
	some node in _sound
	_maps[node.type]
	some key, _ in node.value
	not _spells("LabelKey", key)
}

_faults contains _misspelled(node, [field], key, "LabelKey") if {
	some node in _sound
	field := _key_fields[node.type]
	key := node.value[field]
	not _is_empty(key)
	not _spells("LabelKey", key)
}

_key_fields := {"LabelExpression": "key", "NodeExpression": "key", "PodTerm": "topologyKey", "Toleration": "key"}

_misspelled(node, keys, text, type) := _refusal(node, keys, problem, $"Write {_syntax[type].rule}.") if {
	problem := $"has {_quoted(text)}, which is not a valid {_syntax[type].noun}"
}

_name_syntax := {"noun": "name", "rule": "up to 253 lower-case letters, digits, dots and hyphens, or leave it out"}

_syntax := {
	"LabelKey": {"noun": "key", "rule": "an optional domain and a slash, then up to 63 letters, digits, -, _ and ."},
	"LabelValue": {"noun": "label value", "rule": "up to 63 letters and digits, with -, _ or . only between them"},
	"Name": _name_syntax,
	"Namespace": {"noun": "namespace", "rule": "up to 63 lower-case letters, digits and hyphens"},
	"RequiredName": _name_syntax,
}

# Spelled without regular expressions, which every call would have to compile anew.
_spells("LabelKey", text) if _is_label_word(text)

_spells("LabelKey", text) if {
	[domain, word] := split(text, "/")
	_is_domain(domain)
	_is_label_word(word)
}

_spells("LabelValue", text) if _is_label_word(text)

_spells("Name", text) if _is_domain(text)

_spells("RequiredName", text) if _is_domain(text)

_spells("Namespace", text) if {
	count(text) <= 63
	_is_domain_part(text)
}

_is_label_word(text) if {
	count(text) <= 63
	_is_word(text, "abcdefghijklmnopqrstuvwxyz0123456789-_.ABCDEFGHIJKLMNOPQRSTUVWXYZ")
}

_is_domain(text) if {
	count(text) <= 253
	every part in split(text, ".") {
		_is_domain_part(part)
	}
}

_is_domain_part(text) if _is_word(text, "abcdefghijklmnopqrstuvwxyz0123456789-")

_is_word(text, alphabet) if {
	text != ""
	trim(text, "-_.") == text
	trim_left(text, alphabet) == ""
}
