# METADATA
# title: The workloads fit one by one, but not together
# description: >-
#   The long-running workloads that depend on the same pools need more of a resource, of a host port, or of the nodes
#   that a shared anti-affinity term allows, than those pools have at their largest. It also fires on a hook that
#   must run while those workloads do, and finds no place beside them. Other Jobs do not count.
# custom:
#   level: error
#   advice: Lower the requests or the replicas, move a host port, or add nodes.
package archlint.rules.capacity.release_does_not_fit

import data.archlint.lib.messages
import data.archlint.lib.packing
import data.archlint.lib.report
import data.archlint.lib.together

release_findings contains finding if {
	some name, claimants in together.claimants
	count(claimants) > 1
	shortage := packing.shortage(name, claimants)
	workloads := together.ranked(shortage)
	finding := report.finding(object.union(messages.shortage_wording(name, shortage), {
		"message": $"{together.names(workloads)} fit on {data.profile.name} one by one, but not together",
		"object": report.reference(workloads[0]),
		"path": workloads[0].path,
		"key": name,
	}))
}
