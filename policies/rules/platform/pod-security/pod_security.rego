# METADATA
# title: The Pod Security level that the profile enforces refuses the pod
# description: |
#   The pod breaks a control of the Pod Security Standard, baseline or restricted, that the profile enforces under
#   `admission.podSecurity`. The controls are those of the profile's Kubernetes version, less the platform's exceptions.
#   On any cluster, it also fires where the pod breaks the standard that the label of its Namespace enforces.
#   Where a cluster admits the controller, it still refuses each of its pods.
# custom:
#   level: error
#   advice: Change these settings if the workload can do without them. If it cannot, it needs an exempt namespace.
package archlint.rules.platform.pod_security

import data.archlint.lib.fields
import data.archlint.lib.pod
import data.archlint.lib.report
import data.archlint.lib.scc
import data.archlint.lib.version
import data.archlint.lib.words

findings contains report.refusal_finding(refusal) if some refusal in refusals

refusals contains refusal if {
	some refusal in _refusals
	not refusal.key in {other.key | some other in _label_refusals}
}

refusals contains refusal if some refusal in _label_refusals

_refusals contains refusal if {
	some [control, found] in _breached
	not control in fields.list(_settings, "skipControls")
	not _lifted(control)
	_since(object.get(_introduced, control, 0))
	sure := {breach | some breach in found; not breach.unsure}
	breaches := [each | some each in [sure, found]; count(each) > 0][0]
	listed := words.list({breach.what | some breach in breaches})
	refusal := {
		"by": "podSecurity",
		"unsure": count(sure) == 0,
		"key": control,
		"reason": $"{_enforcer} forbids {object.get(_lead_ins, control, "")}{listed}",
		"path": min({breach.path | some breach in breaches}),
		"label": _label,
		"advice": "Do without this if the workload can. If it cannot, it needs an exemption on this cluster.",
	}
}

# What is missing has no line of its own, so it makes one finding.
_refusals contains refusal if {
	_standard == "restricted"
	not _settings.statedOnly
	not input.workload.partial
	lacks := {lack |
		some lack in _lacks
		not lack.control in array.concat(fields.list(_settings, "skipControls"), fields.list(_settings, "fillsIn"))
		_since(object.get(_required_from, lack.control, 0))
	}
	refusal := {
		"by": "podSecurity",
		"key": "required",
		"reason": $"restricted Pod Security requires {words.list({lack.what | some lack in lacks})}",
		"details": sort({_account(lack.holder, lacks) | some lack in lacks}),
		"path": array.concat(min({lack.holder.path | some lack in lacks}), ["securityContext"]),
		"label": "incomplete securityContext",
		"advice": "Add these to the securityContext, and make sure that the image runs with them.",
	}
}

# A loop over `_breaches` is compiled once for each control, so this one does nothing else.
_breached contains [control, found] if {
	_standard in {"baseline", "restricted"}
	some control, found in _breaches
}

_lifted(control) if {
	not _settings.labelled
	scc.lifts(control)
}

# The first 1.x whose restricted standard refuses what a pod states, or leaves out.
_introduced := {"run-as-user": 23}

_required_from := {"privilege-escalation": 8, "seccomp": 19, "capabilities": 22}

# A policy that only resembles the standard goes by its own name.
_enforcer := _settings.policy if _settings.statedOnly

else := $"{_standard} Pod Security"

_label := "not allowed here" if _settings.statedOnly

else := $"not allowed at {_standard}"

_lead_ins := {
	"capabilities": "adding ",
	"host-path-volumes": "hostPath ",
	"host-ports": "hostPort ",
	"host-probes": "probes and hooks that name the host ",
	"sysctls": "setting ",
}

_account(holder, lacks) := $"container {fields.text(holder.value, "name")} lacks {words.list(missing)}" if {
	missing := {lack.what | some lack in lacks; lack.holder.path == holder.path}
}

# Where the profile describes Kubernetes' own admission, a Namespace's label replaces its default.
_settings := object.union(data.profile.admission.podSecurity, _from_labels) if {
	_is_cluster_default
} else := data.profile.admission.podSecurity

_standard := object.get(_settings, "enforce", "baseline") if input.workload

_since(minor) if {
	every known in {own | own := version.minor} | {pinned | pinned := _settings.minor} {
		known >= minor
	}
}

_spec := input.workload.pod.spec

_containers := [{"value": container, "path": pod.path_to([field, i])} |
	some field in ["containers", "initContainers", "ephemeralContainers"]
	some i, container in fields.list(_spec, field)
	is_object(container)
]

_contexts := [{"value": holder.value.securityContext, "path": holder.path} | some holder in holders] if {
	holders := array.concat(
		[{"value": _spec, "path": pod.path_to(["securityContext"])}],
		[{"value": item.value, "path": array.concat(item.path, ["securityContext"])} | some item in _containers],
	)
}

_breach(what, holder, keys) := {"what": what, "path": array.concat(holder.path, keys)}

_in_user_namespace if {
	_spec.hostUsers == false
	_since(35)
}
