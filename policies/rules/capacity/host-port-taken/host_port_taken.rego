# METADATA
# title: The nodes, or another release, already use the pod's host port
# description: >-
#   The pod needs a host port, by `hostPort` or under `hostNetwork`, that the profile lists in `hostPortsInUse` for
#   every pool that would otherwise take it. For a DaemonSet, one such pool is enough. It also fires where the
#   releases of a GitOps cluster need one host port on more nodes than they can use.
# custom:
#   level: error
#   advice: Choose another port, or keep the pod off those nodes.
package archlint.rules.capacity.host_port_taken

import data.archlint.lib.filters
import data.archlint.lib.messages
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.report
import data.archlint.lib.resources
import data.archlint.lib.selection
import data.archlint.lib.words

findings contains finding if {
	count(_blocked) > 0
	placement.active
	port := resources.ports_taken(_blocked[0].pool, pod.spec)[0]
	finding := report.finding({
		"message": $"{_outcome}: host port {port.name} is in use",
		"path": pod.path_to(port.path),
		"label": "the nodes already use this port",
		"details": messages.pool_rejections,
		"advice": "Choose another port, reach the pod through a Service, or keep it off those nodes.",
		"fit": 0,
	})
}

_blocked := filters.closest(filters.judged) if {
	placement.obstacle == "port"
} else := [node |
	some node in filters.judged
	node.obstacle == "port"
	selection.selects_by_known_labels(node, filters.needs.terms)
] if {
	pod.is_daemon
}

_outcome := messages.unschedulable if {
	placement.obstacle
} else := $"{words.subject} stays Pending on {pools} of {data.profile.name}" if {
	pools := words.list({node.pool.name | some node in _blocked})
}
