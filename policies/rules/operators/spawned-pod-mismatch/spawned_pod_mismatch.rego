# METADATA
# title: A pod or sidecar that an operator creates later could not schedule or start
# description: |
#   Some pods are in no chart: an operator creates or injects them at run time, from an image that its flags or
#   environment name, and without its own selector or tolerations. Fires when such a pod can reach a node for which
#   its image has no build, or when its placement is known and no pool takes it.
# custom:
#   level: warning
#   traits: [judges-image]
#   advice: Publish the image for every node, or set the pod's placement through the operator's own settings.
package archlint.rules.operators.spawned_pod_mismatch

import data.archlint.lib.images
import data.archlint.lib.placement
import data.archlint.lib.platforms
import data.archlint.lib.remedies
import data.archlint.lib.report
import data.archlint.lib.taints
import data.archlint.lib.words

findings contains finding if {
	some spawned in _spawned
	spawned.image.status == "known"
	nodes := [node | some node in _nodes(spawned); images.outcome(node, spawned.image) in {"none", "wrong-binary"}]
	count(nodes) > 0
	lacking := words.either({platforms.name(node) | some node in nodes})
	why := $"{spawned.image.reference} has no {lacking} build"
	finding := report.image_finding(spawned.image, {
		"message": $"{words.subject} {_verb(spawned)} {spawned.name}, which can fail to start on {data.profile.name}: {why}",
		"label": $"no {lacking} build",
		"details": array.concat(sort({$"{node.pool}: {platforms.name(node)}" | some node in nodes}), [_why(spawned)]),
		"advice": object.get(spawned, "advice", _advice(spawned)),
		"key": spawned.name,
		"remedies": _remedies(spawned),
		"wantedPlatforms": report.wanted_platforms(spawned.image, nodes, _nodes(spawned)),
	})
}

findings contains report.finding(_pending(spawned, spawned.image.path)) if {
	some spawned in _spawned
	spawned.spec
}

# With no controller in the release, the solver's image is unknown, but its placement is the Issuer's to set.
findings contains report.finding(_pending(solver, solver.path)) if {
	input.object.kind in {"ClusterIssuer", "Issuer"}
	some solver in data.release.issuers[$"{input.object.kind}/{input.namespace}/{input.object.metadata.name}"]
}

_spawned := input.workload.spawned if {
	count(input.workload.spawned) > 0
	not placement.idle
}

_pending(spawned, path) := wording if {
	count(placement.reachable_for(spawned.spec)) == 0
	wording := {
		"message": $"{words.subject} leads to {spawned.name}, which stays Pending on {data.profile.name}",
		"path": path,
		"label": "no pool takes this pod",
		"details": array.concat([_pool(pool) | some pool in data.profile.pools], [_constraints(spawned.spec)]),
		"advice": object.get(spawned, "advice", "Give the pod a selector and tolerations that suit one of the pools."),
		"key": $"{spawned.name}/pending",
	}
}

_pool(pool) := concat("", [
	words.pool(pool), ": ",
	words.either([platforms.name(platform) | some platform in pool.platforms]),
	concat("", [$", tainted {taints.text(taint)}" | some taint in pool.taints]),
])

_constraints(spec) := concat("", [
	"the pod selects ",
	words.list(_or_else(sort([$"{key}={value}" | some key, value in spec.nodeSelector]), "no label")),
	concat("", [" and has an affinity" | spec.affinity]),
	", and tolerates ",
	words.list(_or_else([object.get(toleration, "key", "any taint") | some toleration in spec.tolerations], "no taint")),
])

_or_else(items, nothing) := [nothing] if {
	items == []
} else := items

_nodes(spawned) := placement.reachable if {
	spawned.runs in {"sidecar", "alike"}
} else := placement.reachable_for(spawned.spec) if {
	spawned.spec
} else := [node |
	some node in array.concat(placement.reachable, placement.reachable_for({}))
	node.os in {platform.os | some platform in spawned.image.platforms}
]

_verb(spawned) := "is given" if {
	spawned.runs == "sidecar"
} else := "creates"

_why(spawned) := {
	"alike": "the pod is placed like the operator",
	"apart": "the pod inherits no selector or toleration from the operator",
	"sidecar": "a sidecar runs wherever its pod does",
	"unknown": "the operator's own selector does not place this pod, and nothing in the release says what does",
}[spawned.runs]

_advice(spawned) := "Use an image that is published for these nodes, or keep this workload off them." if {
	spawned.runs in {"sidecar", "alike"}
} else := concat(" ", [
	"Use an image that is published for these nodes.",
	"If the operator keeps the pod off them, say so under spawnedPods in the config.",
])

_remedies(spawned) := [remedies.select_nodes({"kubernetes.io/arch": arch}) |
	spawned.runs in {"sidecar", "alike"}
	some arch in sort({node.arch | some node in placement.reachable; images.outcome(node, spawned.image) == "native"})
]
