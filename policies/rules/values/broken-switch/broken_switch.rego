# METADATA
# title: A switch breaks the render once it is on
# description: >-
#   The chart's values.yaml offers a switch, and Helm fails when it is turned: on a nil pointer, a missing helper or
#   invalid YAML. A chart that asks for more values with `required`, `fail` or its schema is sound. Only the switches
#   that exploring turns are tried. The template counts as not checked. It is an error if that
#   template rendered at the base.
# custom:
#   level: warning
#   advice: Mend the template, or give the value a default. If users have to set it, ask for it with `required`.
package archlint.rules.values.broken_switch

import data.archlint.lib.report

source_findings contains finding if {
	some broken in input.source.brokenSwitches
	finding := report.finding({
		"message": $"The chart does not render with {concat(" and ", broken.switches)}",
		"details": [$"Helm stops in {broken.template}: {broken.cause}"],
		"key": concat(",", broken.switches),
		"label": "does not render",
		"advice": "Mend the template, or give the value a default. If users have to set it, ask for it with `required`.",
		"subject": report.location(broken),
		"evidence": broken.evidence,
	})
}
