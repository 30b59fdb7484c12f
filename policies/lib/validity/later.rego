package archlint.lib.validity

import data.archlint.lib.version

# How other versions of Kubernetes differ from the table's. The later ones are from the published Go types of
# k8s.io/api, apimachinery, apiextensions-apiserver and kube-aggregator, and are complete up to NEWEST_KNOWN in apis.ts.

_is_of_another_version(fault) if version.minor < _former_fields[_field_of(fault)]

_is_of_another_version(fault) if {
	since := _later_fields[_field_of(fault)]
	not _is_before(since)
	not _is_withdrawn(_field_of(fault))
}

_is_withdrawn("PodSpec.workloadRef") if version.minor >= 36

_if_not_newer(fault) := object.union(fault, {"level": "warning"}) if input.api.isNewer

else := fault

# Whether the server takes a later value depends on its feature gates.
_unless_gated(found, fault) := object.union(fault, {"level": "warning"}) if {
	version.minor >= _later_values[_field_of(found)][found.value]
} else := _if_not_newer(fault)

# By the first version without them.
_former_fields := {
	"ObjectMeta.clusterName": 25,
	"PodResourceClaim.source": 31,
	"ServiceSpec.topologyKeys": 22,
	"VolumeResourceRequirements.claims": 29,
}

# By the first version with them.
_later_fields := {
	"CSIDriverSpec.preventPodSchedulingIfMissing": 36,
	"CSIDriverSpec.serviceAccountTokenInSecrets": 35,
	"CustomResourceDefinitionCondition.observedGeneration": 35,
	"CustomResourceDefinitionStatus.observedGeneration": 35,
	"Device.nodeAllocatableResourceMappings": 36,
	"DeviceAttribute.bools": 36,
	"DeviceAttribute.ints": 36,
	"DeviceAttribute.strings": 36,
	"DeviceAttribute.versions": 36,
	"NodeStatus.declaredFeatures": 35,
	"PodCertificateProjection.userAnnotations": 35,
	"PodSpec.schedulingGroup": 36,
	"PodSpec.workloadRef": 35,
	"PodStatus.allocatedResources": 35,
	"PodStatus.nodeAllocatableResourceClaimStatuses": 36,
	"PodStatus.resources": 35,
	"ResourceHealth.message": 36,
	"VolumeMountStatus.volumeStatus": 36,
}

_later_values := {
	"DeviceTaint.effect": {"None": 35},
	"DeviceToleration.effect": {"None": 35},
	"Toleration.operator": {"Gt": 35, "Lt": 35},
}
