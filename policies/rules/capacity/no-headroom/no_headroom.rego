# METADATA
# title: What fits now would not after the loss of a node or a zone
# description: |
#   The profile says `survive: [node]` or `[zone]`, and after the worst such loss a long-running pod finds no place,
#   with every pool at its largest. It fires on one workload, as when it is pinned to a zone or needs every node; on
#   the workloads of a release together; and on the releases of a GitOps cluster together.
#
#   A pool that has no ceiling replaces a lost node, and one that names no zone loses none. The zone of a volume that a
#   provisioner makes is not known.
# custom:
#   level: error
#   advice: Add a node or a zone, lower the requests, or let the pods run in more places.
package archlint.rules.capacity.no_headroom

import data.archlint.lib.claims
import data.archlint.lib.cluster
import data.archlint.lib.filters
import data.archlint.lib.labels
import data.archlint.lib.messages
import data.archlint.lib.packing
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.remedies
import data.archlint.lib.replicas
import data.archlint.lib.report
import data.archlint.lib.together
import data.archlint.lib.words

findings contains finding if {
	limit := placement.fatal_loss
	start := {
		"message": $"{words.subject} {_outcome(limit)} on {data.profile.name} once {_lost(limit)} is lost",
		"key": min(object.keys(limit.lost)),
	}
	finding := report.finding(object.union(start, _cause))
}

release_findings contains finding if {
	data.profile.survive
	some name, claimants in together.claimants
	sturdy := {claim | some claim in claimants; not input.workloads[claim.index].claims.fragile}
	count(sturdy) > 1
	proof := _worst({loss: packing.after_loss(name, sturdy, loss) | some loss in data.profile.survive})[0]
	workloads := together.ranked(proof)
	finding := report.finding(object.union(messages.shortage_wording(name, proof), {
		"message": $"{together.names(workloads)} {_no_longer_fit(name, proof)}",
		"object": report.reference(workloads[0]),
		"path": object.get(workloads[0].claims.paths, name, workloads[0].path),
		"key": name,
	}))
}

cluster_findings contains finding if {
	data.profile.survive
	name := input.cluster.resource
	some proof in _worst({loss: cluster.after_loss(loss) | some loss in data.profile.survive})
	finding := cluster.finding(
		object.union(messages.shortage_wording(name, proof), {
			"message": $"The releases of {input.cluster.name} {_no_longer_fit(name, proof)}",
			"key": $"{name} on {messages.shortage_place(proof)}",
		}),
		proof,
	)
}

# Nodes that are short after either loss are named once, with the loss of a zone.
_worst(proofs) := array.concat(zonal, [proof | some proof in proofs.node; not proof.groups in said]) if {
	zonal := object.get(proofs, "zone", [])
	said := {proof.groups | some proof in zonal}
}

_no_longer_fit(name, proof) := concat("", [
	$"fit on {data.profile.name} now, but not once {messages.loss(proof.lost)} is lost: ",
	$"they compete for {claims.noun(name)}",
])

_outcome(limit) := "has no place" if limit.fit == 0

else := $"has room for {limit.fit} of its {replicas.wanted} pods"

_lost(limit) := $"the node {limit.host}" if limit.host

else := messages.loss(limit.lost)

_limit := placement.fatal_loss

_pins := [requirement |
	_limit.fit == 0
	some requirement in filters.needs.terms[0]
	requirement.key in {labels.zone, labels.hostname}
]

_cause := {
	"path": pod.requirement_path(pin),
	"label": "the pod can run nowhere else",
	"advice": "Let the pod run in more places, or ignore this rule for it if it may be down for that long.",
	# A pod that names its host mostly has its data there.
	"remedies": [remedies.unsafe(remedy) | pin.key == labels.zone; some remedy in remedies.drop_requirement(pin)],
} if {
	pin := _pins[0]
} else := {
	"path": input.workload.path,
	"label": "no other node takes this pod",
	"details": messages.pool_rejections,
	"advice": "Add a node that the pod can use, or ignore this rule for it if it may be down for that long.",
} if {
	_limit.fit == 0
} else := {
	"path": messages.limit_path(_limit),
	"label": messages.limit_reason(_limit),
	"details": array.concat(messages.room_by_pool(_limit), [$"After that loss, {messages.limit_reason(_limit)}."]),
	"advice": $"Add a node or a zone, loosen the limit, or run at most {words.counted(_limit.fit, "pod")}.",
	"remedies": [remedies.unsafe(remedy) |
		_limit.kind == "spread"
		remedy := remedies.set_in_spec(_limit.path, "whenUnsatisfiable", "ScheduleAnyway")
	],
}
