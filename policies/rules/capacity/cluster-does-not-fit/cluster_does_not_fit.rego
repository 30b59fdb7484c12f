# METADATA
# title: A cluster's releases fit one by one, but not together
# description: |
#   The long-running pods of one GitOps cluster need more of a resource, or of the nodes that a shared anti-affinity
#   term allows, than the pools and zones that they can use have. Pools count at their largest, less every DaemonSet's
#   share, and an autoscaled workload at its smallest. Jobs and hooks do not count.
#
#   There is one finding for each set of pools and resource. It lies on the release that grew most since the base, or
#   else on the largest. It is a warning if it rests on values that cannot be read. With a base that was short already,
#   it is new only if the shortage has grown.
# custom:
#   level: error
#   advice: Lower the requests or the replicas, or add nodes.
package archlint.rules.capacity.cluster_does_not_fit

import data.archlint.lib.claims
import data.archlint.lib.cluster
import data.archlint.lib.messages

cluster_findings contains finding if {
	name := input.cluster.resource
	not startswith(name, claims.host_port)
	some proof in cluster.shortages
	place := messages.shortage_place(proof)
	finding := cluster.finding(
		object.union(messages.shortage_wording(name, proof), {
			"message": concat("", [
				$"The releases of {input.cluster.name} fit on {data.profile.name} one by one, but not together: ",
				$"{_lack(name)} on {place}",
			]),
			"key": $"{name} on {place}",
		}),
		proof,
	)
}

_lack(name) := "there are too few nodes" if {
	claims.is_exclusive(name)
} else := "there is no room for more pods" if {
	name == "pods"
} else := $"there is too little {name}"
