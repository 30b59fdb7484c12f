# METADATA
# title: Required pod affinity matches nothing in the release
# description: >-
#   No pod of the release, the workload's own included, meets all of its required pod affinity terms, so it stays
#   Pending unless such a pod already runs. A pre-install hook can count only on other hooks. Nothing is reported where
#   an operator makes some of the release's pods, since their labels are unknown.
# custom:
#   level: warning
#   advice: Correct the selector, or make the affinity a preference. If that pod is installed apart, ignore this.
package archlint.rules.placement.pod_affinity_unmet

import data.archlint.lib.fields
import data.archlint.lib.labels
import data.archlint.lib.messages
import data.archlint.lib.report
import data.archlint.lib.topology
import data.archlint.lib.words

release_findings contains finding if {
	not _labels_unknown
	some workload in input.workloads
	workload.affinities
	_need(workload) in _unmet
	finding := report.finding({
		"message": $"{workload.kind} {workload.name} stays Pending on {data.profile.name} until a pod that it needs runs",
		"object": report.reference(workload),
		"path": workload.affinities[0].path,
		"label": "no pod of the release matches",
		"details": [_describe(term) | some term in workload.affinities],
		"advice": "Correct the selector, or make the affinity a preference. If that pod is installed apart, ignore this.",
	})
}

_labels_unknown if {
	some workload in input.workloads
	workload.partial
}

# Workloads with the same need are looked up once.
_need(workload) := {
	"terms": [object.remove(term, ["path"]) | some term in workload.affinities],
	"namespace": workload.namespace,
	"early": "pre-install" in fields.list(workload, ["hook", "events"]),
}

_unmet contains need if {
	some need in {_need(workload) | some workload in input.workloads; workload.affinities}
	not _met(need)
}

_met(need) if {
	some i in _candidates(need.terms[0])
	_running_by_then(input.workloads[i], need)
	every term in need.terms {
		_matches(term, input.workloads[i], need.namespace)
	}
}

_running_by_then(target, need) if {
	not target.replicas == 0
	not _too_late(target, need)
}

_too_late(target, need) if {
	need.early
	not "pre-install" in fields.list(target, ["hook", "events"])
}

_matches(term, target, home) if {
	labels.match(_requirements(term), target.labels)
	_may_cover(term, home, target.namespace)
}

_may_cover(term, home, namespace) if topology.covers_namespace(term, home, namespace)

_may_cover(term, _, _) if is_object(term.namespaceSelector)

_requirements(term) := [requirement | some requirement in requirements; not requirement.key in topology.added_keys] if {
	requirements := labels.selector(term.labelSelector)
}

# Only the carriers of the term's rarest label need a look, which keeps a large release linear.
_candidates(term) := union({_carrying(rarest, value) | some value in rarest.values}) if {
	requirements := [requirement | some requirement in _requirements(term); requirement.operator == "In"]
	sizes := {[sum([count(_carrying(requirement, value)) | some value in requirement.values]), i] |
		some i, requirement in requirements
	}
	rarest := requirements[min(sizes)[1]]
} else := numbers.range(0, count(input.workloads) - 1)

_carrying(requirement, value) := object.get(_carriers, $"{requirement.key}={value}", set())

_carriers[pair] contains i if {
	some i, workload in input.workloads
	some key, value in workload.labels
	pair := $"{key}={value}"
}

_describe(term) := $"It looks for a pod in {_namespaces(term)}, and {messages.selection_text([requirements])}." if {
	requirements := labels.selector(term.labelSelector)
	count(requirements) > 0
} else := "A term has no labelSelector, and so matches no pod." if {
	not labels.selector(term.labelSelector)
}

_namespaces(term) := "the selected namespaces" if is_object(term.namespaceSelector)

else := words.either([fields.as_text(name) | some name in term.namespaces]) if count(term.namespaces) > 0

else := "its own namespace"
