package archlint.rules.fields.invalid_field

import data.archlint.lib.report
import data.archlint.lib.words

findings contains finding if {
	input.isRepeated
	finding := report.finding({
		"message": $"{words.subject} is rendered twice, so an install with Helm 3 fails on {data.profile.name}",
		"details": ["Helm 4 lets it through, and keeps only one of the two."],
		"path": ["metadata", "name"],
		"label": "is taken already",
		"advice": "Remove one of the two, or give each a name of its own.",
		"level": "warning",
		"key": "rendered twice",
	})
}
