package archlint.lib.updates

import data.archlint.lib.changes
import data.archlint.lib.fields
import data.archlint.lib.quantity

# A volume may gain these.
may_change(change) if {
	kind == "PersistentVolume"
	some keys in [["spec", "nodeAffinity"], ["spec", "csi", "controllerExpandSecretRef"]]
	changes.starts_with(change.path, keys)
	changes.before(keys) == null
}

# The server copies each of these two to the other.
may_change(change) if {
	twin := {"dataSource": "dataSourceRef", "dataSourceRef": "dataSource"}[change.path[1]]
	keys := ["spec", twin, change.path[2]]
	{change.from, change.to, changes.before(keys), changes.after(keys)} - {null} == {_either(change)}
	_old(twin) != null
}

_either(change) := change.to if change.from == null

else := change.from

_size_keys := ["spec", "resources", "requests", "storage"]

_candidates contains _refusal(_size_keys, old, new, {"why": why}) if {
	kind == "PersistentVolumeClaim"
	[old, new] := [changes.before(_size_keys), changes.after(_size_keys)]
	why := _unresizable(quantity.compare(new, old))
}

_candidates contains _refusal(keys, old, new, _class_doubt(old, new)) if {
	kind == "PersistentVolumeClaim"
	keys := ["spec", "storageClassName"]
	[old, new] := [changes.before(keys), changes.after(keys)]
	old != new
	not _moves_class_into_spec
}

_candidates contains {"field": _class_annotation, "changes": changes.below(_class_annotation)} if {
	kind == "PersistentVolumeClaim"
	fields.text(input.update.from, _class_annotation) != fields.text(input.update.to, _class_annotation)
	not _moves_class_into_spec
}

_candidates contains _refusal(["spec", "volumeName"], old, new, _allocated(old, new, "volume")) if {
	kind == "PersistentVolumeClaim"
	[old, new] := [_old("volumeName"), _new("volumeName")]
	old != new
}

_class_annotation := ["metadata", "annotations", "volume.beta.kubernetes.io/storage-class"]

_moves_class_into_spec if {
	class := changes.before(_class_annotation)
	class != null
	changes.before(["spec", "storageClassName"]) == null
	changes.after(["spec", "storageClassName"]) == class
	changes.after(_class_annotation) in {class, null}
}

_unresizable(growth) := "a claim cannot shrink" if growth < 0

_unresizable(growth) := "a claim without a storage class cannot grow" if {
	growth > 0
	changes.before(["spec", "storageClassName"]) == ""
}

# A claim that named no class was given the default one. Where there is none, it may still be given any.
_class_doubt(old, _) := {} if old != null

_class_doubt(null, new) := {} if {
	is_string(data.profile.defaultStorageClass)
	data.profile.defaultStorageClass != new
}

_class_doubt(null, _) := {"unless": "that is the cluster's default class, or the cluster has none"} if {
	not _knows_default_class
}

_knows_default_class if data.profile.defaultStorageClass != null
