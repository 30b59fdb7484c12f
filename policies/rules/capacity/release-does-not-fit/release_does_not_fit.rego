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

import data.archlint.lib.claims
import data.archlint.lib.packing
import data.archlint.lib.quantity
import data.archlint.lib.report
import data.archlint.lib.words

release_findings contains finding if {
	some name, claimants in _claimants
	count(claimants) > 1
	shortage := packing.shortage(name, claimants)
	ranked := array.reverse(sort([[claim.amount * claim.pods, claim.index] | some claim in shortage.claims]))
	workloads := [input.workloads[rank[1]] | some rank in ranked]
	finding := report.finding({
		"message": $"{_names(workloads)} fit on {data.profile.name} one by one, but not together",
		"object": report.reference(workloads[0]),
		"path": workloads[0].path,
		"key": name,
		"label": $"competes for {claims.noun(name)}",
		"details": array.concat(
			[$"{words.pool(pool)}: all that they can use" | some pool in shortage.pools],
			[_sentence(name, shortage)],
		),
		"advice": _advice(name),
	})
}

_claimants[name] contains claim if {
	some index, workload in input.workloads
	workload.placement.verdict != "rejected"
	some name, amount in workload.claims.amounts
	claim := {
		"index": index,
		"amount": amount,
		"pods": object.get(workload, "replicas", 0),
		"daemon": workload.controller == "daemon",
		"pools": {pool | some pool in workload.claims.pools},
	}
}

_listed := 5

_names(workloads) := words.list(array.concat(first, rest)) if {
	first := [$"{workload.kind} {workload.name}" | some workload in array.slice(workloads, 0, _listed)]
	rest := [$"{count(workloads) - _listed} more" | count(workloads) > _listed]
}

_sentence(name, shortage) := $"Each of their pods needs {claims.noun(name)}, and {_count(shortage)}." if {
	claims.is_exclusive(name)
} else := $"They have pods that request {quantity.text(shortage.size)} {name} or more, and {_count(shortage)}." if {
	shortage.size
} else := concat("", [
	$"They request {quantity.text(shortage.needed)} {name}{_where(shortage)}, ",
	$"and there is room for {quantity.text(shortage.room)}.",
])

_where(shortage) := " on each node" if shortage.perNode

else := ""

_count(shortage) := "their DaemonSets meet on the same nodes" if shortage.perNode

else := $"there is room for {shortage.room} of these {shortage.needed} pods"

_advice(name) := "Give each its own port, keep them on separate pools, or add nodes." if {
	startswith(name, claims.host_port)
} else := "Make the anti-affinity a preference, narrow its selector, or add nodes." if {
	claims.is_exclusive(name)
} else := "Lower the requests or the replicas, or add nodes."
