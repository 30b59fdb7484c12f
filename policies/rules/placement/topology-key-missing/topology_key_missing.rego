# METADATA
# title: No node has the topology key that the pod requires
# description: >-
#   A DoNotSchedule spread constraint, or a required pod affinity term, names a label that is on no node that the pod
#   can otherwise use. The scheduler passes over such nodes, even for the first pod.
# custom:
#   level: error
#   advice: Make the constraint a preference, or use another key. If the nodes do have this one, add it to the profile.
package archlint.rules.placement.topology_key_missing

import data.archlint.lib.filters
import data.archlint.lib.messages
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.remedies
import data.archlint.lib.report

findings contains finding if {
	placement.obstacle == "topology"
	missing := filters.missing_keys(filters.closest(filters.judged)[0], filters.needs)
	finding := report.finding({
		"message": messages.unschedulable,
		"path": pod.path_to(array.concat(missing[0].path, ["topologyKey"])),
		"label": "no node that the pod can use has this label",
		"details": messages.pool_rejections,
		"advice": $"{_advice[missing[0].path[0]]} If the nodes do have {missing[0].key}, add it to the profile.",
		"remedies": [remedies.unsafe(remedies.set_in_spec(missing[0].path, "whenUnsatisfiable", "ScheduleAnyway")) |
			missing[0].path[0] == "topologySpreadConstraints"
		],
	})
}

_advice := {
	"topologySpreadConstraints": "Set whenUnsatisfiable: ScheduleAnyway, or spread over a label that the nodes have.",
	"affinity": "Make the affinity a preference, or use a label that the nodes have.",
}
