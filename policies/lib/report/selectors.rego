package archlint.lib.report

import data.archlint.lib.filters
import data.archlint.lib.messages
import data.archlint.lib.pod
import data.archlint.lib.remedies
import data.archlint.lib.selection

# METADATA
# description: The finding on a pod that selects no pool.
selector_finding(more) := finding(object.union_n([{"message": messages.unschedulable}, _selector_fault, more]))

_selector_fault := {
	"path": pod.requirement_path(first),
	"label": $"no pool matches on {first.key}",
	"details": array.concat(messages.pool_rejections, messages.selector_hints),
	"advice": "Correct or remove the selector. If the nodes do have such a label, add it to the profile.",
	"remedies": remedies.for_selector,
} if {
	first := filters.unmet_requirements[0].requirement
} else := {
	"path": pod.path_to(selection.required_path),
	"details": messages.pool_rejections,
	"advice": "Remove the empty term, or give it an expression.",
	"remedies": [remedies.remove_field(pod.path_to(selection.required_path))],
} if {
	count(filters.needs.terms) == 0
} else := {"path": input.workload.path, "details": messages.pool_rejections}
