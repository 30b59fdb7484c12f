# METADATA
# title: A declared release cannot be rendered here
# description: >-
#   A Flux, Argo CD or helmfile release needs a cluster, a plugin, Jsonnet, another repository, or a chart that
#   --offline cannot fetch. Or the release is one of another tool, such as Fleet or k3s. It shows as not checked. If
#   the run checked no workload at all, it exits with 2.
# custom:
#   level: warning
#   advice: Render it with its own tool and pipe the output to arch-lint, or ignore this finding with a reason.
package archlint.rules.sources.unchecked_release

import data.archlint.lib.report

source_findings contains finding if {
	some index, part in input.source.unchecked
	finding := report.finding({
		"message": $"{input.source.name} was not checked: {part.reason}",
		"key": $"{index}",
		"label": "not checked",
		"advice": object.get(part, "advice", "Render it with its own tool, and pipe the output to `arch-lint -`."),
		"subject": report.location(part),
	})
}
