package archlint.rules.values.ignored_value

import data.archlint.lib.report

source_findings contains finding if {
	some hidden in input.source.hiddenKeys
	finding := report.finding({
		"message": $"{hidden.meant} has no effect: its key holds an unseen character",
		"details": [$"{hidden.character} is part of the key, so Helm takes it for another"],
		"key": $"hidden:{hidden.meant}",
		"label": hidden.character,
		"advice": "Replace it with a plain space, or remove it.",
		"subject": report.location(hidden),
	})
}
