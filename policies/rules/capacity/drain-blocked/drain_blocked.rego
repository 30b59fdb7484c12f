# METADATA
# title: A disruption budget never lets a node be drained
# description: |
#   A PodDisruptionBudget allows no eviction although all its pods are healthy, or two budgets select one pod, which
#   the eviction API refuses outright. A node upgrade or a scale-down then waits for ever. Pods count at the replicas
#   that are rendered, or at their autoscaler's minimum. In a GitOps cluster, the pods, budgets and autoscalers of the
#   other releases count too.
#
#   It stays quiet on a budget that selects only the pods of DaemonSets, which a drain leaves alone, or of Jobs.
# custom:
#   level: warning
#   advice: Run one more replica, or write the budget as maxUnavailable of 1.
package archlint.rules.capacity.drain_blocked

import data.archlint.lib.labels
import data.archlint.lib.quantity
import data.archlint.lib.remedies
import data.archlint.lib.report
import data.archlint.lib.together
import data.archlint.lib.words

release_findings contains finding if {
	some index, budget in input.disruptionBudgets
	not budget.release
	count(_evicted[index]) > 0
	cause := _cause(budget, _selected[index])
	finding := report.finding(object.union(cause, {
		"message": concat("", [
			$"{_title(budget)} allows no eviction of {together.names(_evicted[index])}, ",
			$"so a node of {data.profile.name} that runs such a pod cannot be drained",
		]),
		"object": report.reference(budget),
		"key": "none-allowed",
		"remedies": [remedies.unsafe(remedy) | some remedy in cause.remedies],
	}))
}

# Of the budgets that share a pod, the last by name gets the finding.
release_findings contains finding if {
	some index, budget in input.disruptionBudgets
	not budget.release
	rivals := {i | some workload in _evicted[index]; some i in _budgets_of[workload]; i != index}
	earlier := [other | some i in sort(rivals); other := input.disruptionBudgets[i]; other.name < budget.name]
	count(earlier) > 0
	shared := [workload | some workload in _evicted[index]; count(_budgets_of[workload]) > 1]
	finding := report.finding({
		"message": concat("", [
			$"{_title(budget)} selects the same pods as {words.list([_title(other) | some other in earlier])}, ",
			$"so a node of {data.profile.name} that runs {together.names(shared)} cannot be drained",
		]),
		"object": report.reference(budget),
		"path": ["spec", "selector"],
		"key": "overlap",
		"label": "another budget selects these pods too",
		"details": ["The eviction API refuses a pod that has more than one budget, whatever they allow."],
		"advice": "Narrow a selector, or remove one of the budgets.",
	})
}

_title(budget) := $"PodDisruptionBudget {budget.name} of {budget.release}" if budget.release

else := $"PodDisruptionBudget {budget.name}"

default _neighbours := []

_neighbours := input.neighbours

# A neighbour of the same name is the release's own workload, as another release's autoscaler scales it.
_running := [workload |
	some workload in array.concat(_neighbours, [own | some own in input.workloads; not report.reference(own) in _scaled])
	not workload.hook
	workload.controller != "job"
	not workload.replicas == 0
	not workload.placement.verdict in {"idle", "rejected"}
]

_scaled contains report.reference(workload) if some workload in _neighbours

_selected[index] := [workload |
	some workload in _running
	workload.namespace == budget.namespace
	labels.match(requirements, workload.labels)
] if {
	some index, budget in input.disruptionBudgets
	requirements := labels.selector(budget.spec.selector)
	[budget.apiVersion, requirements] != ["policy/v1beta1", []]
}

_evicted[index] := [workload | some workload in selected; workload.controller != "daemon"] if {
	some index, selected in _selected
}

_budgets_of[workload] contains index if {
	some index, evicted in _evicted
	some workload in evicted
}

_stated(budget) := {field: value |
	some field in ["minAvailable", "maxUnavailable"]
	value := budget.spec[field]
	value != null
}

_cause(budget, _) := {
	"path": ["spec"],
	"label": "neither minAvailable nor maxUnavailable",
	"details": ["A budget that states neither minAvailable nor maxUnavailable allows nothing."],
	"advice": "Set maxUnavailable: 1.",
	"remedies": [remedies.set_field(["spec", "maxUnavailable"], 1)],
} if {
	count(_stated(budget)) == 0
}

# With both fields, the API server refuses the budget.
_cause(budget, selected) := _cause_in(budget, field, value, selected) if {
	count(_stated(budget)) == 1
	some field, value in _stated(budget)
}

_cause_in(budget, field, value, selected) := {
	"path": ["spec", field],
	"label": "only a whole number in minAvailable works for these pods",
	"details": [$"Kubernetes cannot tell how many pods {together.names(unscaled)} should have, and so allows nothing."],
	"advice": "Give minAvailable as a whole number, or select only the pods of Deployments and StatefulSets.",
	"remedies": [],
} if {
	_needs_scale(field, value)
	unscaled := _unscaled(selected)
	count(unscaled) > 0
} else := {
	"path": ["spec", field],
	"label": "no pod may be down",
	"details": [$"maxUnavailable is {value}, however many replicas there are."],
	"advice": "Set maxUnavailable: 1.",
	"remedies": [remedies.set_field(["spec", field], 1)],
} if {
	field == "maxUnavailable"
	value in _nothing
	count(_bare(selected)) == 0
} else := _none_to_spare(budget, value, selected) if {
	field == "minAvailable"
}

_none_to_spare(budget, value, selected) := {
	"path": ["spec", "minAvailable"],
	"label": $"{words.counted(pods, "pod")}, and none to spare",
	"details": [$"minAvailable is {value}, so {words.counted(kept, "pod")} must stay up, and it selects only {pods}."],
	"advice": _advice(value),
	"remedies": array.concat(
		[_as_one_unavailable(budget) | count(_unscaled(selected)) == 0],
		[remedies.set_field(["spec", "minAvailable"], pods - 1)],
	),
} if {
	_is_countable(budget, value, selected)
	pods := _pods(selected)
	kept := _kept(value, pods - _pods(_bare(selected)))
	kept >= pods
}

_nothing := [0, "0%"]

_needs_scale("maxUnavailable", _)

_needs_scale("minAvailable", value) if endswith($"{value}", "%")

# One DaemonSet fails the count. Pods that have no controller are only left out of it.
_unscaled(selected) := selected if count(_bare(selected)) == count(selected)

else := [workload | some workload in selected; workload.controller == "daemon"; count(workload.placement.pools) > 0]

_bare(selected) := [workload | some workload in selected; workload.kind == "Pod"]

_pods(selected) := sum([_most_pods(workload) | some workload in selected])

_most_pods(workload) := workload.replicas if {
	workload.controller != "daemon"
} else := sum(ceilings) if {
	ceilings := [pool.nodes.max | some pool in data.profile.pools; pool.name in workload.placement.pools]
	count(ceilings) == count(workload.placement.pools)
}

_is_countable(budget, value, selected) if {
	every workload in selected {
		is_number(_most_pods(workload))
		_is_counted(budget, value, workload)
	}
}

_is_counted(_, "100%", _)

_is_counted(budget, _, workload) if {
	not budget.unknownReplicas
	not workload.partial
	not workload.unsure
}

_kept(value, _) := value if is_number(value)

_kept(value, pods) := quantity.quotient((quantity.integer(trim_suffix(value, "%")) * pods) + 99, 100) if {
	endswith($"{value}", "%")
}

_advice(value) := "Write the budget as maxUnavailable: 1." if value == "100%"

else := "Run more replicas, or write the budget as maxUnavailable: 1."

_as_one_unavailable(budget) := remedies.set_field(["spec"], object.union(
	object.remove(budget.spec, ["minAvailable"]),
	{"maxUnavailable": 1},
))
