# METADATA
# title: The chart ignores a placement value
# description: >-
#   A nodeSelector, tolerations or affinity from -f or --set reaches no rendered object, and no template reads it. Helm
#   accepts any key, so the pods silently run elsewhere. A value for a part that is turned off is left alone. It never
#   fires with --no-fixes.
# custom:
#   level: warning
#   advice: Move the value to a key that the chart reads, or remove it.
package archlint.rules.values.ignored_value

import data.archlint.lib.report
import data.archlint.lib.words

source_findings contains finding if {
	some value in input.source.placementValues
	not value.read
	not value.rendered
	finding := report.finding({
		"message": $"{value.name} from {object.get(value, "file", "--set")} has no effect: no template reads it",
		"key": value.name,
		"label": "never read",
		"advice": _advice(value),
		"subject": object.union(report.location(value), {"valuePath": value.path}),
	})
}

_advice(value) := $"Move it to a key that the chart reads, such as {words.either(value.alternatives)}." if {
	count(value.alternatives) > 0
} else := $"Remove it, or let a template put it in the pod's {value.field}."
