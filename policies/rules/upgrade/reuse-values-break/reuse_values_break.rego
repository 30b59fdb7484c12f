# METADATA
# title: The templates do not render with the previous values
# description: |
#   `helm upgrade --reuse-values` takes the previous version's `values.yaml` in place of this one's, so a template that
#   counts on a new key fails. A GitOps release is never upgraded that way, and is not checked.
# custom:
#   level: notice
#   advice: Read new values so that they may be absent, as in `(.Values.metrics).enabled`.
package archlint.rules.upgrade.reuse_values_break

import data.archlint.lib.report

source_findings contains finding if {
	failure := input.source.reuseFailure
	finding := report.finding({
		"message": $"`helm upgrade --reuse-values` from {failure.from} fails: {failure.cause}",
		"subject": report.location(failure),
		"acrossVersions": true,
		"advice": "Read new values so that they may be absent, or tell users to upgrade with --reset-then-reuse-values.",
	})
}
