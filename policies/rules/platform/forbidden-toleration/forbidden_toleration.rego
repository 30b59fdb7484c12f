# METADATA
# title: The platform refuses this toleration
# description: |
#   The pod tolerates a taint with which the platform keeps its own nodes to itself, or it tolerates every taint. The
#   platform refuses the object, so the install fails. A profile lists these under `admission.forbiddenTolerations`.
# custom:
#   level: error
#   advice: Remove the toleration, and let the pod run on the user nodes.
package archlint.rules.platform.forbidden_toleration

import data.archlint.lib.admission
import data.archlint.lib.fields
import data.archlint.lib.pod
import data.archlint.lib.remedies
import data.archlint.lib.report

findings contains report.refusal_finding(refusal) if some refusal in refusals

refusals contains object.union(common, _objection(fields.text(toleration, "key"), toleration)) if {
	data.profile.admission.forbiddenTolerations
	some i, toleration in fields.list(input.workload.pod.spec, "tolerations")
	path := pod.path_to(["tolerations", i])
	common := {
		"by": "forbiddenTolerations",
		"key": concat(":", [fields.text(toleration, "key"), fields.text(toleration, "effect")]),
		"firm": _in_protected_namespace,
		"path": path,
		"label": "this toleration",
		"advice": "Remove the toleration, and let the pod run on the user nodes.",
		"remedies": [_removal(path, toleration)],
	}
}

# A DaemonSet that tolerates every taint is meant for every node, and would leave the tainted ones.
_removal(path, toleration) := remedies.unsafe(remedies.remove_field(path)) if {
	pod.is_daemon
	fields.text(toleration, "key") == ""
} else := remedies.remove_field(path)

_forbidden := data.profile.admission.forbiddenTolerations

# The toleration has been seen refused in kube-system, although the platform excludes that from other policies.
default _in_protected_namespace := false

_in_protected_namespace if input.namespace in data.profile.admission.protectedNamespaces.names

_objection(key, _) := {"reason": $"it tolerates {key}", "unsure": not_listed} if {
	key in admission.risky_toleration_keys
	not_listed := count([key | key in _forbidden.keys]) == 0
}

_objection("", toleration) := _wildcard(fields.text(toleration, "effect")) if {
	_forbidden.wildcard
	toleration.operator == "Exists"
}

_wildcard("") := {"reason": "it tolerates every taint", "advice": _narrow}

_wildcard(effect) := {"reason": $"it tolerates every {effect} taint", "advice": _narrow, "unsure": true} if {
	effect in {"NoSchedule", "NoExecute"}
}

_narrow := "Remove the toleration, or name the key of each taint that the pod must tolerate."
