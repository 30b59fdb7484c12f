# METADATA
# title: A StatefulSet can land on spot nodes
# description: Spot nodes are taken away at short notice, and a stateful pod then waits for its disk to move.
# custom:
#   level: error
#   advice: Drop the toleration for the spot pool, or select on-demand nodes.
package archlint.rules.team.stateful_on_spot

import data.archlint.lib.placement

spot_labels := {
	"karpenter.sh/capacity-type": "spot",
	"kubernetes.azure.com/scalesetpriority": "spot",
	"eks.amazonaws.com/capacityType": "SPOT",
	"cloud.google.com/gke-spot": "true",
}

spot_pools contains pool.name if {
	some pool in data.profile.pools
	some key, value in spot_labels
	pool.labels[key] == value
}

findings contains finding if {
	input.workload.kind == "StatefulSet"
	reached := sort([name | some name in placement.result.pools; name in spot_pools])
	count(reached) > 0

	finding := {
		"message": $"StatefulSet {input.workload.name} can land on spot nodes of {concat(", ", reached)}",
		"path": array.concat(input.workload.path, ["tolerations"]),
	}
}
