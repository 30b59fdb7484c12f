# METADATA
# title: No scenario renders the chart's workloads
# description: |
#   The chart's own templates hold a workload, but no scenario and nothing that exploring tried renders one, so
#   nothing was placed on the cluster. Test pods do not count. The chart shows as not checked.
#   It is a notice, which names the switches, where only exploring finds a workload.
# custom:
#   level: warning
#   advice: >-
#     Supply the values that switch the workloads on: with --values FILE or --set, in a ci/*-values.yaml file
#     in the chart, or as a scenario in .arch-lint.yaml.
package archlint.rules.sources.nothing_rendered

import data.archlint.lib.report

source_findings contains finding if {
	input.source.rendersWorkloads == false
	first := _own[0]

	finding := report.finding({
		"message": "No scenario renders the chart's workloads, so they were not checked",
		"details": [_describe(template) | some template in array.slice(_own, 0, 5)],
		"advice": "Supply values that switch them on: with --values or --set, or in a ci/*-values.yaml file in the chart.",
		"label": "never rendered",
		"subject": report.location(first),
	})
}

source_findings contains finding if {
	first := input.source.dormantTemplates[0]

	finding := report.finding({
		"message": "The chart installs no workload until a switch is on",
		"details": [_describe(template) | some template in array.slice(input.source.dormantTemplates, 0, 5)],
		"key": "dormant",
		"level": "notice",
		"advice": "To check it as your users install it, give those values in a ci/*-values.yaml file or with --values.",
		"label": "off by default",
		"subject": report.location(first),
	})
}

_own := [template | some template in input.source.workloadTemplates; not template.inSubchart; not template.isTest]

_describe(template) := $"{template.template} depends on {concat(", ", template.switches)}" if {
	count(template.switches) > 0
} else := $"{template.template} renders no workload"
