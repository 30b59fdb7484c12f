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
	removed := input.api.removed
	version.minor >= removed
	not _guarded
	successor := object.get(input.api, "successor", null)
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
