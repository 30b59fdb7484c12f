package archlint.lib.validity

import data.archlint.lib.quantity

# How a quantity is written, wherever it stands.

_faults contains _refusal(node, [], $"is {_quoted(node.value)}, which is not a quantity", advice) if {
	some node in _nodes.Quantity
	not quantity.milli(node.value)
	not _is_zero(node.value)
	advice := "Write a number with one of Kubernetes' suffixes, such as 250m, 512Mi or 2G."
}

_faults contains _refusal(node, [], "is negative", "Write zero or more.") if {
	some node in _nodes.Quantity
	startswith($"{node.value}", "-")
	quantity.milli(node.value) < 0
}

# Go's parser takes a sign, a point or a suffix with no digit for zero.
_is_zero(text) if {
	text != ""
	quantity.milli(concat("", ["0", trim_left(text, "+-")])) == 0
}
