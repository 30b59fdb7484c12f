package archlint.rules.capacity.host_port_taken

import data.archlint.lib.claims
import data.archlint.lib.cluster
import data.archlint.lib.messages

cluster_findings contains finding if {
	name := input.cluster.resource
	startswith(name, claims.host_port)
	some proof in cluster.shortages
	place := messages.shortage_place(proof)
	finding := cluster.finding(
		object.union(messages.shortage_wording(name, proof), {
			"message": concat("", [
				$"Releases of {input.cluster.name} need {name} on the same nodes of {data.profile.name}, ",
				"so a pod stays Pending",
			]),
			"key": $"{name} on {place}",
			"label": "another release needs this port too",
		}),
		proof,
	)
}
