# METADATA
# title: The cluster no longer serves the object's apiVersion
# description: |
#   Fires when the profile states a Kubernetes version in which the object's kind has been removed from its
#   apiVersion. A profile that states no version is not checked, nor is an object whose template asks
#   `.Capabilities.APIVersions` for that apiVersion, which Helm affirms whenever it has no cluster to ask.
# custom:
#   level: error
#   advice: Move to the current apiVersion and to its fields, or choose one with `.Capabilities.APIVersions.Has`.
package archlint.rules.fields.removed_api

import data.archlint.lib.remedies
import data.archlint.lib.report
import data.archlint.lib.version
import data.archlint.lib.words

findings contains finding if {
	contains(input.object.apiVersion, "beta")
	[removed, successor] := _removal
	version.minor >= removed
	not _guarded
	why := $"it runs Kubernetes 1.{version.minor}, and {input.object.apiVersion} lost this kind in 1.{removed}"
	finding := report.finding({
		"message": $"{words.subject} is refused on {data.profile.name}: {why}",
		"path": ["apiVersion"],
		"label": $"removed in 1.{removed}",
		"advice": _advice(successor),
		"rejects": true,
		"remedies": [remedies.set_field(["apiVersion"], successor) | input.object.kind in _same_fields],
	})
}

_guarded if data.release.guardedApis[$"{input.object.apiVersion}/{input.object.kind}/{input.object.metadata.name}"]

_advice(null) := "Remove it, and label namespaces for Pod Security admission instead."

_advice(successor) := $"Use {successor}." if {
	input.object.kind in _same_fields
} else := $"Use {successor}, and mind that some fields differ there." if {
	successor != null
}

# Kinds for which a new apiVersion is the whole change.
_same_fields := {
	"APIService", "CSIDriver", "CSINode", "CSIStorageCapacity", "ClusterRole", "ClusterRoleBinding", "CronJob",
	"IngressClass", "Lease", "NetworkPolicy", "PriorityClass", "Role", "RoleBinding", "RuntimeClass", "StorageClass",
	"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "VolumeAttachment",
}

_removal := [removed, successor] if {
	some [kinds, removed, successor] in _removals[input.object.apiVersion]
	input.object.kind in kinds
}

# apiVersion: [kinds, the first minor version without them, their successor]
_removals := {
	"admissionregistration.k8s.io/v1beta1": [
		[["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"], 22, "admissionregistration.k8s.io/v1"],
		[["ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"], 34, "admissionregistration.k8s.io/v1"],
	],
	"apiextensions.k8s.io/v1beta1": [[["CustomResourceDefinition"], 22, "apiextensions.k8s.io/v1"]],
	"apiregistration.k8s.io/v1beta1": [[["APIService"], 22, "apiregistration.k8s.io/v1"]],
	"apps/v1beta1": _apps,
	"apps/v1beta2": _apps,
	"autoscaling/v2beta1": [[["HorizontalPodAutoscaler"], 25, "autoscaling/v2"]],
	"autoscaling/v2beta2": [[["HorizontalPodAutoscaler"], 26, "autoscaling/v2"]],
	"batch/v1beta1": [[["CronJob"], 25, "batch/v1"]],
	"certificates.k8s.io/v1beta1": [[["CertificateSigningRequest"], 22, "certificates.k8s.io/v1"]],
	"coordination.k8s.io/v1beta1": [[["Lease"], 22, "coordination.k8s.io/v1"]],
	"discovery.k8s.io/v1beta1": [[["EndpointSlice"], 25, "discovery.k8s.io/v1"]],
	"events.k8s.io/v1beta1": [[["Event"], 25, "events.k8s.io/v1"]],
	"extensions/v1beta1": [
		[["DaemonSet", "Deployment", "ReplicaSet"], 16, "apps/v1"],
		[["Ingress"], 22, "networking.k8s.io/v1"],
		[["NetworkPolicy"], 16, "networking.k8s.io/v1"],
		[["PodSecurityPolicy"], 16, null],
	],
	"flowcontrol.apiserver.k8s.io/v1beta1": [[_flow_control, 26, "flowcontrol.apiserver.k8s.io/v1"]],
	"flowcontrol.apiserver.k8s.io/v1beta2": [[_flow_control, 29, "flowcontrol.apiserver.k8s.io/v1"]],
	"flowcontrol.apiserver.k8s.io/v1beta3": [[_flow_control, 32, "flowcontrol.apiserver.k8s.io/v1"]],
	"networking.k8s.io/v1beta1": [[["Ingress", "IngressClass"], 22, "networking.k8s.io/v1"]],
	"node.k8s.io/v1beta1": [[["RuntimeClass"], 25, "node.k8s.io/v1"]],
	"policy/v1beta1": [[["PodDisruptionBudget"], 25, "policy/v1"], [["PodSecurityPolicy"], 25, null]],
	"rbac.authorization.k8s.io/v1beta1": [[_rbac, 22, "rbac.authorization.k8s.io/v1"]],
	"scheduling.k8s.io/v1beta1": [[["PriorityClass"], 22, "scheduling.k8s.io/v1"]],
	"storage.k8s.io/v1beta1": [
		[["CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"], 22, "storage.k8s.io/v1"],
		[["CSIStorageCapacity"], 27, "storage.k8s.io/v1"],
	],
}

_apps := [[["ControllerRevision", "DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"], 16, "apps/v1"]]

_flow_control := ["FlowSchema", "PriorityLevelConfiguration"]

_rbac := ["ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"]
