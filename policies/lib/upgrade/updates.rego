# METADATA
# description: The updates that the API server refuses, after its own update validation.
package archlint.lib.updates

import data.archlint.lib.changes
import data.archlint.lib.fields
import data.archlint.lib.version

# METADATA
# description: Such as "Deployment.apps", or "Service" in the core group.
kind := $"{input.object.kind}.{parts[0]}" if {
	parts := split(input.object.apiVersion, "/")
	count(parts) == 2
} else := input.object.kind

# METADATA
# scope: document
# description: The keys to each field that stays as it was created.
fixed_fields contains keys if some keys in _fixed[kind]

fixed_fields contains ["spec", field] if {
	kind == "CSIDriver.storage.k8s.io"
	version.minor < 29
	some field in ["podInfoOnMount", "fsGroupPolicy"]
}

fixed_fields contains ["spec", "revisionHistoryLimit"] if {
	kind == "StatefulSet.apps"
	version.minor < 33
}

# METADATA
# scope: document
# description: |
#   Each `{field, changes}`: the keys to a field, and the scalars in it that may not change so. `why` says what is wrong
#   where "cannot be changed" does not. `unless` is what the cluster may hold that would let the update through.
refusals contains refusal if {
	input.update
	some refusal in _candidates
	count(refusal.changes) > 0
}

_fixed := {
	"Deployment.apps": [["spec", "selector"]],
	"DaemonSet.apps": [["spec", "selector"]],
	"ReplicaSet.apps": [["spec", "selector"]],
	"StatefulSet.apps": _in_spec(["selector", "serviceName", "podManagementPolicy", "volumeClaimTemplates"]),
	"Job.batch": _in_spec([
		"selector", "template", "completionMode", "podFailurePolicy", "backoffLimitPerIndex", "managedBy",
		"successPolicy",
	]),
	"Pod": [["spec"]],
	"Secret": [["type"]],
	"PersistentVolumeClaim": array.concat(
		_in_spec(["accessModes", "selector", "volumeMode", "dataSource", "dataSourceRef"]),
		[["spec", "resources", "limits"]],
	),
	"PersistentVolume": _in_spec([
		"volumeMode", "nodeAffinity", "awsElasticBlockStore", "azureDisk", "azureFile", "cephfs", "cinder", "csi", "fc",
		"flexVolume", "gcePersistentDisk", "glusterfs", "hostPath", "iscsi", "local", "nfs", "portworxVolume", "rbd",
		"vsphereVolume", "flocker", "quobyte", "photonPersistentDisk", "scaleIO", "storageos",
	]),
	"RoleBinding.rbac.authorization.k8s.io": [["roleRef"]],
	"ClusterRoleBinding.rbac.authorization.k8s.io": [["roleRef"]],
	"StorageClass.storage.k8s.io": [["provisioner"], ["parameters"], ["reclaimPolicy"], ["volumeBindingMode"]],
	"VolumeAttributesClass.storage.k8s.io": [["driverName"], ["parameters"]],
	"CSIDriver.storage.k8s.io": _in_spec(["attachRequired", "volumeLifecycleModes"]),
	"CSIStorageCapacity.storage.k8s.io": [["nodeTopology"], ["storageClassName"]],
	"VolumeAttachment.storage.k8s.io": [["spec"]],
	"ControllerRevision.apps": [["data"]],
	"ClusterTrustBundle.certificates.k8s.io": [["spec", "signerName"]],
	"IPAddress.networking.k8s.io": [["spec", "parentRef"]],
	"ServiceCIDR.networking.k8s.io": [["spec", "cidrs", 0]],
	"ResourceSlice.resource.k8s.io": [["spec", "driver"], ["spec", "nodeName"], ["spec", "pool", "name"]],
	"PriorityClass.scheduling.k8s.io": [["value"], ["preemptionPolicy"]],
	"RuntimeClass.node.k8s.io": [["handler"]],
	"IngressClass.networking.k8s.io": [["spec", "controller"]],
	"EndpointSlice.discovery.k8s.io": [["addressType"]],
	"CustomResourceDefinition.apiextensions.k8s.io": [["spec", "scope"], ["spec", "names", "kind"]],
	"ResourceClaim.resource.k8s.io": [["spec"]],
	"ResourceClaimTemplate.resource.k8s.io": [["spec"]],
}

_in_spec(names) := [["spec", name] | some name in names]

_candidates contains {"field": keys, "changes": refused} if {
	some keys in fixed_fields
	refused := [change | some change in changes.between(keys, _stored(keys), changes.after(keys)); not may_change(change)]
}

_candidates contains {"field": [field], "changes": changes.below([field]), "why": why} if {
	kind in {"Secret", "ConfigMap"}
	input.update.from.immutable == true
	some field in ["data", "binaryData", "immutable"]
	why := $"the installed {kind} is immutable"
}

_candidates contains {"field": keys, "changes": changes.between(keys, sort(old), sort(new))} if {
	kind == "ResourceQuota"
	keys := ["spec", "scopes"]
	old := fields.list(input.update.from, keys)
	new := fields.list(input.update.to, keys)
}

_candidates contains _refusal(["spec", "versions"], stored.name, null, {"why": why}) if {
	kind == "CustomResourceDefinition.apiextensions.k8s.io"
	some stored in input.update.from.spec.versions
	stored.storage == true
	not stored.name in {own.name | some own in input.update.to.spec.versions}
	why := "objects are stored in that version"
}

# The beta versions of the workloads took a missing selector from the pod's labels.
_stored(keys) := {"matchLabels": changes.before(["spec", "template", "metadata", "labels"])} if {
	keys == ["spec", "selector"]
	endswith(kind, ".apps")
	changes.before(keys) == null
} else := changes.before(keys)

# A refusal of one value.
_refusal(keys, old, new, more) := object.union(more, {
	"field": keys,
	"changes": [{"path": keys, "from": old, "to": new} | not changes.is_unknown(keys)],
})

# A field of the spec, where an empty text or zero is as good as none.
_old(field) := _stated(changes.before(["spec", field]))

_new(field) := _stated(changes.after(["spec", field]))

_stated(value) := null if value in _blanks

else := value

_blanks := {"", 0}
