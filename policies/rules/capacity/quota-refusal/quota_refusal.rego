# METADATA
# title: A ResourceQuota or a LimitRange refuses the pod
# description: |
#   The quotas and ranges are the profile's, and those that the release has created by then. A quota refuses a
#   container that does not state the CPU or memory that it counts, and pods, claims and other objects beyond its
#   amounts. A range refuses amounts outside its bounds, and a request above the limit that it fills in. The rule also
#   fires where the platform admits a priority class only under a quota for it.
#
#   The releases of one GitOps cluster that share a quota are added up. Pods that an operator completes are not checked.
# custom:
#   level: error
#   advice: State or change the container's resources, or change the quota or the range.
package archlint.rules.capacity.quota_refusal

import data.archlint.lib.fields
import data.archlint.lib.limit_ranges
import data.archlint.lib.order
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.quotas
import data.archlint.lib.remedies
import data.archlint.lib.report
import data.archlint.lib.words

findings contains finding if {
	count(quotas.by_run) > 0
	not placement.idle
	present := [each |
		some run in order.runs
		each := object.get(quotas.by_run, run, null)
		count(_objections[each]) > 0
	][0]
	runs := [run | some run, other in quotas.by_run; other == present]
	disputed := limit_ranges.disputed(present.ranges)
	some objection in _objections[present]
	sure := count({name | some name in objection.resources} & disputed) == 0
	start := $"{words.subject} {objection.outcome} on {data.profile.name}"
	finding := report.finding(object.union(object.remove(objection, ["outcome", "reason", "resources"]), {
		"message": $"{start}{words.consequence_at(runs)}: {objection.reason}",
		"details": array.concat(fields.list(objection, "details"), [_either_default | not sure]),
		"level": {true: null, false: "warning"}[sure],
		"rejects": sure,
	}))
}

findings contains report.refusal_finding(refusal) if some refusal in refusals

refusals contains refusal if {
	name := input.workload.pod.spec.priorityClassName
	settings := data.profile.admission.priorityClassQuota
	name in settings.names
	not input.namespace in fields.list(settings, "exemptNamespaces")
	not placement.idle
	some run in order.runs
	not _has_class_quota(run)
	path := pod.path_to(["priorityClassName"])
	refusal := {
		"by": "priorityClassQuota",
		"key": "priority-class",
		"reason": $"its priority class {name} needs a ResourceQuota of that scope in the namespace {input.namespace}",
		"path": path,
		"label": "no quota covers this class",
		"advice": $"Create a ResourceQuota whose scopeSelector names {name} before this pod, or use another class.",
		"remedies": [remedies.unsafe(remedies.remove_field(path))],
	}
}

_has_class_quota(run) if {
	some quota in quotas.at(run)
	_covers_class(quota)
}

# A controller tries again, so for its pods the quota may come later.
_has_class_quota(run) if {
	not order.awaited
	input.workload.controller != "pod"
	some quota in data.release.quotas[input.namespace]
	order.follows(quota, run)
	_covers_class(quota)
}

_covers_class(quota) if {
	some scope in quotas.scopes(quota)
	scope.scopeName == "PriorityClass"
	quotas.in_scope(scope, input.workload.pod.spec)
}

# Each has the `outcome` and the `reason` for the message, and the `resources` whose defaults it rests on.
_objections[present] := (_by_ranges(present.ranges) | _unstated(present)) | _exceeded(present) if {
	some present in quotas.by_run
}

_either_default := "The namespace's LimitRanges have different defaults, and the API server may take either."

default _pod_refused := "has its pod refused"

_pod_refused := "is refused" if input.workload.controller == "pod"

_containers(spec) := [object.union(container, {"title": title}) |
	some container in fields.containers(spec)
	noun := {false: "container", true: "init container"}[container.init]
	title := $"{noun} {fields.text(container.value, "name")}"
]
