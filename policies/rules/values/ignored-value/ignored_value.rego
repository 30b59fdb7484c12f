# METADATA
# title: The chart ignores a placement value
# description: >-
#   A value for nodeSelector, tolerations, affinity or topologySpreadConstraints does not reach its pod: no template
#   prints it, a switch that has nothing to do with it hides it, its key has dots, or a repeated key swallows it. Helm
#   accepts any key, so the pods silently run elsewhere. It covers what you give with -f or --set and, where the chart
#   is explored, what its values.yaml offers. A value for a part that is turned off is left alone.
# custom:
#   level: warning
#   advice: Move the value to a key that the chart reads, or mend the template.
package archlint.rules.values.ignored_value

import data.archlint.lib.report
import data.archlint.lib.words

source_findings contains finding if {
	some value in input.source.ignoredValues
	[cause, label] := _cause(value)
	finding := report.finding({
		"message": $"{_subject(value)} has no effect{_on(value)}: {cause}",
		"key": value.name,
		"label": label,
		"advice": _advice(value),
		"subject": report.location(value),
		"evidence": object.get(value, "evidence", null),
	})
}

_subject(value) := $"{value.name} from {object.get(value, "file", "--set")}" if {
	value.isGiven
} else := value.name

_on(value) := $" on the {value.field} of {value.object}" if {
	value.object
} else := $" on any pod's {value.field}" if {
	not value.isGiven
} else := ""

_cause(value) := ["no template reads it", "never read"] if value.why == "unread"

_cause(value) := ["a template tests it, and none prints it", "never printed"] if value.why == "only-tested"

_cause(value) := ["in a values file, a key with dots is one key", "one key"] if value.why == "dotted"

_cause(value) := [$"it depends on {concat(", ", value.switches)}", "hidden by another value"] if value.why == "switch"

_cause(value) := [$"the template writes {value.repeated} again, and the last one wins", "lost"] if {
	value.why == "repeated"
}

_advice(value) := "Write each part of the key on a line of its own, indented below the one before." if {
	value.why == "dotted"
} else := "In the template, test and print the same value." if {
	some switch in value.switches
	endswith(lower(switch), lower(value.field))
} else := $"In the template, print {value.field} outside that condition." if {
	value.why == "switch"
} else := "In the template, merge the value with the chart's own, or print only one of them." if {
	value.why == "repeated"
} else := $"Move it to a key that the chart reads, such as {words.either(value.alternatives)}." if {
	value.isGiven
	count(value.alternatives) > 0
} else := $"Remove it, or let a template put it in the pod's {value.field}."
