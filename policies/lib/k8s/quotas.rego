# METADATA
# description: The ResourceQuotas of the object's namespace, and which of them count its pod.
package archlint.lib.quotas

import data.archlint.lib.fields
import data.archlint.lib.labels
import data.archlint.lib.limit_ranges
import data.archlint.lib.order
import data.archlint.lib.pod
import data.archlint.lib.resources

# METADATA
# description: For each of the object's runs (see `order`), its `quotas` and `ranges`. Usually empty.
by_run[run] := {"quotas": at(run), "ranges": limit_ranges.at(run)} if {
	_any
	some run in order.runs
}

# METADATA
# description: The quotas that exist in a run. Each has a `title` for messages.
at(run) := limit_ranges.in_force("ResourceQuota", _stated, _created, run)

# METADATA
# description: The pod's spec as quotas and ranges judge it. Undefined where an operator completes the pod.
judged_spec(ranges) := limit_ranges.with_defaults(pod.submitted, limit_ranges.defaults(ranges)) if {
	not input.workload.partial
}

# METADATA
# description: A quota's scopes, each `{scopeName, operator, values}`.
scopes(quota) := array.concat(
	[{"scopeName": name, "operator": "Exists"} | some name in fields.list(quota, "scopes")],
	fields.list(quota, ["scopeSelector", "matchExpressions"]),
)

# METADATA
# description: Holds when the quota counts a pod with this spec.
counts(quota, spec) if {
	every scope in scopes(quota) {
		in_scope(scope, spec)
	}
}

in_scope(scope, spec) if {
	scope.scopeName == "PriorityClass"
	name := fields.text(spec, "priorityClassName")
	labels.accepts(labels.requirement(scope), object.get({"": null}, name, name))
}

in_scope(scope, spec) if scope.scopeName == _lifetime(spec)

in_scope(scope, spec) if {
	scope.scopeName in {"BestEffort", "NotBestEffort"}
	scope.scopeName == _effort(spec)
}

in_scope(scope, spec) if {
	scope.scopeName == "CrossNamespacePodAffinity"
	some kind in ["podAffinity", "podAntiAffinity"]
	some terms in fields.map(spec, ["affinity", kind])
	some entry in terms
	_crosses_namespaces(object.get(entry, "podAffinityTerm", entry))
}

_stated := fields.list(data.profile, ["admission", "resourceQuota"])

default _created := {}

_created := data.release.quotas[input.namespace]

_any if count(_stated) + count(_created) > 0

_any if data.release.limitRanges[input.namespace]

_any if data.profile.admission.limitRange

_lifetime(spec) := "Terminating" if is_number(spec.activeDeadlineSeconds)

else := "NotTerminating"

_effort(spec) := "NotBestEffort" if {
	some kind in ["requests", "limits"]
	some name in ["cpu", "memory"]
	resources.total(spec, kind, name) > 0
} else := "BestEffort"

_crosses_namespaces(term) if count(fields.list(term, "namespaces")) > 0

_crosses_namespaces(term) if is_object(term.namespaceSelector)
