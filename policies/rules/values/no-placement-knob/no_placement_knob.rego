# METADATA
# title: No value can change where the pod runs
# description: >-
#   A chart's workload has a placement finding, and renders with a marker in every likely value show that none reaches
#   the nodeSelector, tolerations or affinity that would clear it. Whoever installs the chart has to fork it. It never
#   fires on a test hook, nor when a probe did not render, nor with --no-fixes.
# custom:
#   level: warning
#   advice: Let the template take the field from a value, with what it holds today as the default.
package archlint.rules.values.no_placement_knob

import data.archlint.lib.all_rules
import data.archlint.lib.pod
import data.archlint.lib.report
import data.archlint.lib.words

findings contains finding if {
	input.workload.knobs
	not _is_test
	some cause in all_rules.placement_findings
	ways := [field | some remedy in cause.remedies; some field in _fields(remedy)]
	every way in ways {
		count(input.workload.knobs[way]) == 0
	}

	field := ways[0]
	finding := report.finding({
		"message": $"{words.subject} cannot be fixed through values on {data.profile.name}: no value reaches its {field}",
		"key": field,
		"path": cause.path,
		"inTemplate": true,
		"label": $"no value sets {field}",
		"details": [
			_opening(field),
			concat("", ["{{- with .Values.", field, " }}"]),
			concat("", [field, ": {{- toYaml . | nindent ", format_int(_indent, 10), " }}"]),
			"{{- end }}",
		],
	})
}

_is_test if {
	count(input.hook.events) > 0
	every event in input.hook.events {
		startswith(event, "test")
	}
}

_fields(remedy) := ["tolerations"] if {
	remedy.action == "tolerate"
} else := ["nodeSelector", "affinity"] if {
	remedy.action == "select"
} else := [field |
	some field in ["nodeSelector", "tolerations", "affinity"]
	start := pod.path_to([field])
	array.slice(remedy.path, 0, count(start)) == start
]

_opening(field) := $"Move its {field} to values.yaml, and put these lines in its place:" if {
	input.workload.pod.spec[field] != null
} else := "Add these lines to the pod's spec:"

# Two spaces for each key down to the field, as charts are usually laid out.
_indent := 2 * (count(input.workload.path) + 1)
