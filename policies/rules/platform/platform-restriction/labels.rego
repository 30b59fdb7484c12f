package archlint.rules.platform.platform_restriction

import data.archlint.lib.pod

refusals contains refusal if {
	_examines_labels_of(input.object.kind)
	some key, _ in input.object.metadata.labels
	refusal := _reserved_label(key, {"key": "label", "owner": "its", "path": ["metadata", "labels", key]})
}

refusals contains refusal if {
	_examines_labels_of("Pod")
	input.object.kind != "Pod"
	some key, _ in input.workload.pod.labels
	path := pod.metadata_path(["labels", key])
	refusal := _reserved_label(key, {"key": "pod-label", "owner": "its pods'", "path": path})
}

_examines_labels_of(kind) if kind in object.get(data.profile.admission.reservedLabels, "kinds", [kind])

_reserved_label(key, place) := {
	"by": "reservedLabels",
	"key": $"{place.key}:{key}",
	"reason": $"{place.owner} label {key} is reserved for the platform",
	"path": place.path,
	"advice": "Use a label under a domain of your own.",
} if {
	split(key, "/")[0] in data.profile.admission.reservedLabels.domains
}
