# METADATA
# title: The Pod Security level that the profile enforces refuses the pod
# description: |
#   The pod breaks a control of the Pod Security Standard, baseline or restricted, that the profile enforces under
#   `admission.podSecurity`. The controls are those of the profile's Kubernetes version, less the platform's exceptions.
#   Where a cluster admits the controller, it still refuses each of its pods.
# custom:
#   level: error
#   advice: Change these settings if the workload can do without them. If it cannot, it needs an exempt namespace.
package archlint.rules.platform.pod_security

import data.archlint.lib.fields
import data.archlint.lib.pod
import data.archlint.lib.quantity
import data.archlint.lib.report
import data.archlint.lib.scc
import data.archlint.lib.words

findings contains report.refusal_finding(refusal) if some refusal in refusals

refusals contains refusal if {
	_standard in {"baseline", "restricted"}
	some control, breaches in _breaches
	not control in fields.list(_settings, "skipControls")
	not scc.lifts(control)
	listed := words.list({breach.what | some breach in breaches})
	refusal := {
		"by": "podSecurity",
		"key": control,
		"reason": $"{_enforcer} forbids {object.get(_lead_ins, control, "")}{listed}",
		"path": min({breach.path | some breach in breaches}),
		"label": _label,
		"advice": "Do without this if the workload can. If it cannot, it needs an exemption on this cluster.",
	}
}

# What is missing has no line of its own, so it makes one finding.
refusals contains refusal if {
	_standard == "restricted"
	not _settings.statedOnly
	not input.workload.partial
	lacks := {lack | some lack in _lacks; not lack.control in fields.list(_settings, "skipControls")}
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

_settings := data.profile.admission.podSecurity

# Kubernetes' own admission goes by the label of a Namespace that the chart creates. A platform's policy does not.
_standard := data.release.namespaces[input.namespace].labels["pod-security.kubernetes.io/enforce"] if {
	input.workload
	_settings
	not _settings.policy
} else := object.get(_settings, "enforce", "baseline") if {
	input.workload
}

_since(_) if not data.profile.kubernetesVersion

_since(minor) if quantity.integer(split(data.profile.kubernetesVersion, ".")[1]) >= minor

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
