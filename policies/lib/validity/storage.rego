package archlint.lib.validity

import data.archlint.lib.fields
import data.archlint.lib.quantity

# Claims and volumes.

_object_faults contains _refusal(node, ["resources", "requests", "storage"], "is missing or zero", advice) if {
	some node in _claims
	not null in node.value.resources
	size := object.get(node.value.resources, ["requests", "storage"], 0)
	quantity.milli(size) == 0
	advice := "Ask for a size."
}

_object_faults contains _refusal(node, ["accessModes"], "has ReadWriteOncePod beside another mode", "Keep one.") if {
	some node in array.concat(_claims, _all("PersistentVolumeSpec"))
	"ReadWriteOncePod" in node.value.accessModes
	count({mode | some mode in node.value.accessModes}) > 1
}

_object_faults contains _refusal(node, [], "has no volume source", "Add one, such as csi or nfs.") if {
	some node in _all("PersistentVolumeSpec")
	count(_sources(node)) == 0
	not _has_stray(node)
}

_object_faults contains _needed(node, "nodeAffinity", "a local volume") if {
	some node in _all("PersistentVolumeSpec")
	node.value.local
	not node.value.nodeAffinity
}

_faults contains _refusal(node, [sources[1]], $"is set beside {sources[0]}", "Keep one of the two sources.") if {
	some node in _all_of(["Volume", "PersistentVolumeSpec"])
	sources := _sources(node)
	count(sources) > 1
	not fields.text(node.value, "name") in _claim_template_names
}

_sources(node) := sort([field |
	some field, value in node.value
	is_object(value)
	not field in {"capacity", "claimRef", "nodeAffinity"}
])

_claims := [node | some node in _all("PersistentVolumeClaimSpec"); _is_certain(node)]
