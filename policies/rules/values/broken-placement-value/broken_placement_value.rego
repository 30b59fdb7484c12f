# METADATA
# title: A placement value goes wrong once it is set
# description: >-
#   The chart offers a value for nodeSelector, tolerations, affinity or topologySpreadConstraints. With a realistic
#   sample in it, the chart does not render, the field is invalid, the value lands somewhere else, or entries get lost.
#   The finding's values show it. It fires only where the chart is explored, and never on a deliberate `fail` or in a
#   packaged subchart.
# custom:
#   level: warning
#   advice: Print the value under its key in the pod's spec, with toYaml and the right nindent.
package archlint.rules.values.broken_placement_value

import data.archlint.lib.report

source_findings contains finding if {
	some value in input.source.brokenValues
	[outcome, label] := _outcome(value)
	finding := report.finding({
		"message": $"Setting {concat(" and ", array.concat([value.name], value.beside))} {outcome}",
		"key": $"{value.name} {object.get(value, "template", "")}",
		"label": label,
		"advice": _advice(value),
		"subject": report.location(value),
		"evidence": value.evidence,
	})
}

_outcome(value) := [
	$"breaks the render, where {value.template} prints {value.field}: {value.detail}",
	"does not render",
] if {
	value.how == "refused"
}

_outcome(value) := [
	$"is refused by the chart's schema, though it is a valid {value.field}: {value.detail}",
	"wrong type",
] if {
	value.how == "schema"
}

_outcome(value) := [$"gives {value.object} no valid {value.field}: {value.detail}", "invalid"] if {
	value.how == "invalid"
}

_outcome(value) := [
	$"puts its entries under {value.detail} of {value.object}, not in the pod's {value.field}",
	"misplaced",
] if {
	value.how == "stray"
}

_outcome(value) := [$"loses {value.detail} on the way to the {value.field} of {value.object}", "loses entries"] if {
	value.how == "incomplete"
}

_outcome(value) := [
	$"loses entries of the {value.field} of {value.object}: {cause}",
	"loses entries",
] if {
	value.how == "repeated"
	cause := $"{value.detail} is written more than once, and the last one wins"
}

_outcome(value) := [
	$"writes {value.field} twice in {value.object}: Helm keeps only the last, and Kustomize and Flux refuse it",
	"written twice",
] if {
	value.how == "twice"
}

_outcome(value) := [$"also turns {value.detail} in {value.object}, beside its {value.field}", "stray text"] if {
	value.how == "spoils"
}

_advice(value) := $"Give it the type of {value.field} in values.schema.json." if {
	value.how == "schema"
} else := $"Print {value.field} once in the pod's spec, with the whole value below it: toYaml, then nindent."
