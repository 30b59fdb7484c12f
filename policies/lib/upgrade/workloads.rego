package archlint.lib.updates

import data.archlint.lib.changes
import data.archlint.lib.fields

# METADATA
# scope: document
# description: Holds for a change within one of `fixed_fields` that the API server lets through.
may_change(change) if {
	change.path[1] == "volumeClaimTemplates"
	change.path[3] in {"apiVersion", "kind"}
}

# The server fills in each of these two from the other, and the stored one then outlasts the removal of its twin.
may_change(change) if {
	keys := _in_pod(change.path)
	keys[0] in {"serviceAccount", "serviceAccountName"}
	_account(input.update.to) in {_account(input.update.from), ""}
}

may_change(change) if {
	kind == "Job.batch"
	input.update.from.spec.suspend == true
	some keys in _while_suspended
	changes.starts_with(change.path, array.concat(["spec", "template"], keys))
}

may_change(change) if {
	kind == "Job.batch"
	changes.starts_with(change.path, ["spec", "template", "metadata", "labels"])
	change.path[4] in {"job-name", "batch.kubernetes.io/job-name"}
}

may_change(change) if {
	kind == "Pod"
	change.path[1] in {"schedulingGates", "tolerations"}
}

may_change(change) if {
	kind == "Pod"
	change.path[1] == "activeDeadlineSeconds"
	is_number(change.to)
	not _is_raised(change)
}

may_change(change) if {
	kind == "Pod"
	change.path[1] in {"containers", "initContainers"}
	change.path[3] == "image"
}

_is_raised(change) if {
	is_number(change.from)
	change.to > change.from
}

_while_suspended := [
	["metadata"],
	["spec", "nodeSelector"],
	["spec", "tolerations"],
	["spec", "schedulingGates"],
	["spec", "affinity", "nodeAffinity"],
]

_pod_keys := ["spec"] if kind == "Pod"

_pod_keys := ["spec", "template", "spec"] if kind == "Job.batch"

_in_pod(path) := array.slice(path, count(_pod_keys), count(path)) if changes.starts_with(path, _pod_keys)

_account(whole) := name if {
	name := fields.text(whole, array.concat(_pod_keys, ["serviceAccountName"]))
	name != ""
} else := fields.text(whole, array.concat(_pod_keys, ["serviceAccount"]))

_candidates contains _refusal(["spec", "tolerations"], toleration.key, null, {"why": why}) if {
	kind == "Pod"
	kept := {_essence(own) | some own in fields.list(input.update.to, ["spec", "tolerations"])}
	some toleration in input.update.from.spec.tolerations
	not _essence(toleration) in kept
	why := "a Pod may only gain tolerations"
}

_candidates contains _refusal(["spec", "completions"], old, new, {}) if {
	kind == "Job.batch"
	old := _completions(input.update.from)
	new := _completions_after(old)
	old != new
	not _is_elastic
}

_candidates contains _refusal(["spec", "updateStrategy", "type"], "RollingUpdate", "OnDelete", _stale_default) if {
	kind == "StatefulSet.apps"
	fields.text(input.update.from, ["spec", "updateStrategy", "type"]) == ""
	_leaves_rolling_update("updateStrategy", "OnDelete")
}

_candidates contains _refusal(["spec", "strategy", "type"], "RollingUpdate", "Recreate", more) if {
	kind == "Deployment.apps"
	fields.text(input.update.from, ["spec", "strategy", "type"]) in {"", "RollingUpdate"}
	_leaves_rolling_update("strategy", "Recreate")
	more := object.union(_stale_default, {"unless": "it is applied client-side, as by Helm 3"})
}

_essence(toleration) := [fields.text(toleration, key) | some key in ["key", "operator", "value", "effect"]]

_completions(job) := 1 if {
	object.get(job, ["spec", "completions"], null) == null
	object.get(job, ["spec", "parallelism"], null) == null
} else := object.get(job, ["spec", "completions"], null)

# A default that was stored stays, since the update does not mention it.
_completions_after(old) := old if {
	old != null
	changes.before(["spec", "completions"]) == null
	changes.after(["spec", "completions"]) == null
} else := _completions(input.update.to)

_is_elastic if {
	_new("completionMode") == "Indexed"
	_new("completions") == object.get(input.update.to.spec, "parallelism", 1)
}

_leaves_rolling_update(field, type) if {
	input.update.to.spec[field].type == type
	not "rollingUpdate" in object.keys(input.update.to.spec[field])
	changes.before(["spec", field, "rollingUpdate"]) == null
}

_stale_default := {"why": "the rollingUpdate that the server filled in stays, and is not allowed with it"}
