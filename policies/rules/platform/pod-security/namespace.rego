package archlint.rules.platform.pod_security

import data.archlint.lib.admission
import data.archlint.lib.fields
import data.archlint.lib.quantity
import data.archlint.lib.version

# Kubernetes' own admission goes by the Namespace's label on every cluster, beside any policy of the platform.
_label_refusals contains object.union(refusal, {"by": "namespace_label", "details": details}) if {
	_from_labels.enforce in {"baseline", "restricted"}
	not _is_cluster_default
	not _predates_admission

	# regal ignore:with-outside-test-context
	found := _refusals with _settings as _label_settings
	some refusal in found
	not refusal.key in {other.key | some other in _refusals; admission.level(other) == "error"}
	details := array.concat(fields.list(refusal, "details"), [$"The label of Namespace {input.namespace} enforces it."])
}

_predates_admission if version.minor < 23

_is_cluster_default if {
	entry := admission.active.podSecurity
	not entry.policy
}

_labels := data.release.namespaces[input.namespace].labels

_from_labels := object.union(
	{"enforce": standard | standard := _labels["pod-security.kubernetes.io/enforce"]},
	{"minor": quantity.integer(trim_prefix(pinned, "v1.")) |
		pinned := _labels["pod-security.kubernetes.io/enforce-version"]
	},
)

# The pod is judged with what the platform has added to it. One that assigns its ids completes its security context.
_label_settings := object.union(_from_labels, {
	"labelled": true,
	"fillsIn": fields.list(data.profile, ["admission", "podSecurity", "fillsIn"]),
	"statedOnly": "assignedUserIds" in object.keys(admission.active),
})
