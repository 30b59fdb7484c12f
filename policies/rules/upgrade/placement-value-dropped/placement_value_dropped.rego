# METADATA
# title: A placement value no longer reaches its pod
# description: |
#   In the previous version, a value set a pod's `nodeSelector`, `tolerations`, `affinity` or spread, and in this one
#   it does not. Whoever set it sees their pods move, with no message. A render of each version proves it.
#
#   A chart that fails on the old value has told its users, and is no finding. For a GitOps release, only the values
#   that it gives count. It is a warning where the chart's major version rises.
# custom:
#   level: error
#   advice: Go on reading the old value, or `fail` with a message when it is set.
package archlint.rules.upgrade.placement_value_dropped

import data.archlint.lib.report
import data.archlint.lib.upgrades
import data.archlint.lib.words

source_findings contains finding if {
	some value in input.source.droppedValues
	finding := upgrades.finding(value.upgrade, {
		"message": $"{value.name} no longer reaches {value.object} after {upgrades.phrase(value.upgrade)}, {_effect(value)}",
		"key": value.name,
		"path": value.path,
		"subject": _subject(value),
		"evidence": value.evidence,
		"details": [$"Its {value.field} now comes from {words.either(value.instead)}." | value.instead != []],
		"advice": _advice(value),
	})
}

# A value that nobody gives here has no line, so the finding stands on the pod's field.
_subject(value) := report.location(value) if value.file

else := null

_effect(value) := "so its pods may move" if value.isGiven

else := "so the pods of those who set it may move"

_advice(value) := $"Go on reading {value.name}, or fail with a message when it is set." if {
	not value.isGiven
} else := $"Move it to {words.either(value.instead)}." if {
	value.instead != []
} else := $"Give the pod its {value.field} in another way, such as a patch."
