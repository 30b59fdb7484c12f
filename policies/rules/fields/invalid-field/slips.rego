package archlint.rules.fields.invalid_field

import data.archlint.lib.report
import data.archlint.lib.words

findings contains finding if {
	some lost in input.slips.lostObjects
	finding := report.finding({
		"message": $"{lost.kind} {lost.name} is never installed on {data.profile.name}: no --- follows it",
		"details": [$"it and {words.subject} are read as one object, in which the later keys win"],
		"path": ["apiVersion"],
		"label": "a second object starts here",
		"advice": "Put a line with --- between the two. In a template, look for a `{{-` that swallows its line break.",
		"key": $"lost:{lost.kind}",
	})
}

findings contains finding if {
	some hidden in input.slips.hiddenKeys
	finding := report.finding({
		"message": $"{words.subject} {_outcome("dropped", null)}: the key {hidden.meant} holds an unseen character",
		"details": [$"{hidden.character} is part of the key"],
		"path": hidden.path,
		"label": hidden.character,
		"advice": "Replace it with a plain space, or remove it.",
		"key": _key(hidden),
	})
}
