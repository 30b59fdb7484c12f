package archlint.rules.placement.selector_mismatch

import data.archlint.lib.filters
import data.archlint.lib.labels
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.report
import data.archlint.lib.selection
import data.archlint.lib.words

findings contains finding if {
	data.profile.provider
	placement.active
	_names_a_providers_label
	not [] in _ways_to_a_node
	first := _ways_to_a_node[0][0]
	finding := report.finding({
		"message": $"{words.subject} is unlikely to find a node on {data.profile.name}: it selects {first.key}",
		"key": "provider",
		"level": "warning",
		"path": pod.requirement_path(first),
		"label": $"a label of {upper(_owner(first.key))}",
		"details": [$"{upper(_owner(first.key))} sets this label, and {data.profile.name} is no such cluster."],
	})
}

_names_a_providers_label if {
	some term in filters.needs.terms
	some requirement in term
	_owner(requirement.key)
}

# For each node that takes the pod and each term that selects it, what the term needs of another provider.
_ways_to_a_node := [[requirement | some requirement in term; _is_foreign(node.pool, requirement)] |
	some node in filters.judged
	node.obstacle == "none"
	some term in filters.needs.terms
	selection.selects(node, [term])
]

_is_foreign(pool, requirement) if {
	_owner(requirement.key) != data.profile.provider
	not labels.accepts(requirement, null)
	not requirement.key in object.keys(pool.labels)
	not requirement.key in {stated.key | some stated in pool.requirements}
}

_owner("agentpool") := "aks"

_owner(key) := _providers_by_domain[split(key, "/")[0]] if contains(key, "/")

_providers_by_domain := {
	"alpha.eksctl.io": "eks",
	"cloud.google.com": "gke",
	"doks.digitalocean.com": "doks",
	"eks.amazonaws.com": "eks",
	"iam.gke.io": "gke",
	"karpenter.azure.com": "aks",
	"karpenter.k8s.aws": "eks",
	"kubernetes.azure.com": "aks",
	"lke.linode.com": "lke",
	"node.gke.io": "gke",
	"oke.oraclecloud.com": "oke",
	"sandbox.gke.io": "gke",
}
