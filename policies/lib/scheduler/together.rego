# METADATA
# description: For release rules, what the release's long-running workloads claim.
package archlint.lib.together

import data.archlint.lib.packing
import data.archlint.lib.words

# METADATA
# description: By resource, the claims as `packing` takes them. `index` leads into `input.workloads`.
claimants[name] contains claim if {
	some index, workload in input.workloads
	workload.placement.verdict != "rejected"
	some name, amount in workload.claims.amounts
	claim := packing.claim_of(workload.claims, {
		"index": index,
		"amount": amount,
		"pods": object.get(workload, "replicas", 0),
		"daemon": workload.controller == "daemon",
	})
}

# METADATA
# description: The workloads in a proof, the largest first.
ranked(proof) := [input.workloads[rank[1]] |
	some rank in array.reverse(sort([[claim.amount * claim.pods, claim.index] | some claim in proof.claims]))
]

# METADATA
# description: Such as "Deployment a, Deployment b and 3 more".
names(workloads) := words.list(array.concat(first, rest)) if {
	first := [$"{workload.kind} {workload.name}" | some workload in array.slice(workloads, 0, _listed)]
	rest := [$"{count(workloads) - _listed} more" | count(workloads) > _listed]
}

_listed := 5
