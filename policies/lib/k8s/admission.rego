# METADATA
# description: |
#   What the profile's platform refuses. A rule notes a refusal as `{by, key, reason, path}`, where `by` names the
#   entry of the profile's `admission`; `unsure: true` makes it an advisory, and `firm: true` keeps its level in an
#   excluded namespace. A finding's other fields pass through.
package archlint.lib.admission

import data.archlint.lib.fields
import data.archlint.lib.quantity
import data.archlint.lib.version

# METADATA
# scope: document
# description: The entries of `admission` that hold on the profile's Kubernetes version, and what every cluster has.
active[name] := entry if {
	some name, entry in data.profile.admission
	is_object(entry)
	not entry.level == "off"
	_from(entry)
	_before(entry)
}

active["namespace_label"] := {"whenExcluded": "error"}

# METADATA
# description: Holds when the object lies in a namespace that the profile excludes.
excluded if {
	input.namespace in data.profile.admission.excludedNamespaces
	not cluster_scoped
}

# METADATA
# scope: document
# description: The object's API group, which is empty for the core group.
default group := ""

group := parts[0] if {
	parts := split(fields.text(input.object, "apiVersion"), "/")
	count(parts) > 1
}

# METADATA
# description: Holds when one of Kubernetes' own controllers makes the pods, from a template that admission sees first.
templated if {
	group in {"", "apps", "batch"}
	input.object.kind != "Pod"
}

# METADATA
# description: Holds for the kinds that lie in no namespace. A custom kind is judged by its name.
cluster_scoped if {
	not input.workload
	_is_cluster_kind(input.object.kind)
}

# METADATA
# description: Taint keys whose toleration the platform refuses, or may. No advice should suggest one.
risky_toleration_keys contains key if {
	some field in ["keys", "unconfirmedKeys"]
	some key in active.forbiddenTolerations[field]
}

# METADATA
# description: How sure a refusal is; "error" or "warning" if it is confirmed, "notice" if it is not, or "off".
level(refusal) := _mildest(array.flatten([
	[object.get(entry, "level", "error")],
	[object.get(entry, "whenExcluded", "off") | eased(refusal)],
	["notice" | refusal.unsure == true],
])) if {
	entry := active[refusal.by]
}

# METADATA
# description: Holds when the exclusion of the namespace bears on a refusal.
eased(refusal) if {
	excluded
	not refusal.firm
}

_is_cluster_kind(kind) if startswith(kind, "Cluster")

_is_cluster_kind(kind) if {
	some suffix in ["Class", "WebhookConfiguration", "AdmissionPolicy", "AdmissionPolicyBinding"]
	endswith(kind, suffix)
}

_is_cluster_kind(kind) if {
	kind in {
		"APIService", "CertificateSigningRequest", "CSIDriver", "CSINode", "CustomResourceDefinition", "FlowSchema",
		"IPAddress", "Namespace", "Node", "PersistentVolume", "PodSecurityPolicy", "PriorityLevelConfiguration",
		"ResourceSlice", "ServiceCIDR", "StorageVersionMigration", "VolumeAttachment", "VolumeSnapshotContent",
	}
}

_minor(text) := quantity.integer(split(text, ".")[1])

_from(entry) if not entry.fromVersion

_from(entry) if version.minor >= _minor(entry.fromVersion)

_before(entry) if not entry.beforeVersion

_before(entry) if version.minor < _minor(entry.beforeVersion)

_mildest(levels) := [each | some each in ["off", "notice", "warning", "error"]; each in levels][0]
