# METADATA
# description: The claims that wait for a volume to be provisioned, and whether one ever is.
package archlint.lib.volumes

import data.archlint.lib.fields
import data.archlint.lib.pod

# METADATA
# description: |
#   Those that the object declares, as `{name, class, path, at, spec}`. With no class, that is null.
#   `path` leads to the class, and `at` to the claim.
declared contains claim if {
	some [path, named] in _claim_paths
	request := _request(fields.map(input.object, path))
	name := fields.text(input.object, named)
	claim := object.union(request, {"name": name, "path": array.concat(path, request.keys), "at": path})
}

# METADATA
# description: All that the object declares, even those that pick a volume, as `{name, claim, path}`.
written contains {"name": fields.text(input.object, named), "claim": fields.map(input.object, path), "path": path} if {
	some [path, named] in _claim_paths
}

# METADATA
# description: The release's claims that the workload's pods all mount, in the same form.
mounted contains {"name": name, "claim": claim, "path": path} if {
	some i, volume in input.workload.pod.spec.volumes
	name := volume.persistentVolumeClaim.claimName
	claim := data.release.claims[input.workload.namespace][name]

	# A claim template replaces the volume of its name.
	not fields.text(volume, "name") in {template.name | some template in written}
	path := pod.path_to(["volumes", i, "persistentVolumeClaim", "claimName"])
}

# METADATA
# description: The name of a claim's class, or of the default. Undefined where that is unknown.
class_of(claim) := resolved(object.get(claim, _class_keys(claim), null))

# METADATA
# description: The same for the `class` of a declared claim.
resolved(class) := class if {
	is_string(class)
} else := _default_class

_default_class := class if {
	class := data.release.defaultStorageClass
} else := data.profile.defaultStorageClass if {
	is_string(data.profile.defaultStorageClass)
} else := "" if {
	_profile_has_no_default
}

# METADATA
# scope: document
# description: Holds when a claim of the workload's pod is never bound, which keeps the pod Pending.
starved if {
	some request in declared
	_unserved(request)
}

starved if {
	some use in mounted
	_unserved(_request(use.claim))
}

starved if count(unmountable) > 0

# METADATA
# description: Holds when nothing serves a claim that names no class.
no_default if {
	_profile_has_no_default
	not data.release.defaultStorageClass
	not data.release.volumeClasses[""]
}

# METADATA
# description: Holds when a claim for this class is bound only if a StorageClass of that name exists.
needs_storage_class(class) if {
	is_string(class)
	not class in {"", object.get(data.profile, "defaultStorageClass", "")}
	not data.release.volumeClasses[class]
}

_profile_has_no_default if data.profile.defaultStorageClass == false

_profile_has_no_default if {
	data.profile.storageClasses == []
	not data.profile.defaultStorageClass
}

_unserved(request) if _never_served(request.class)

_unserved(request) if count(refused_modes(request)) > 0

_unserved(request) if lacks_driver(resolved(request.class))

_never_served(null) if no_default

_never_served(class) if {
	needs_storage_class(class)
	listed := data.profile.storageClasses
	not class in listed
	not data.release.storageClasses[class]
}

# [the keys to a claim, the keys to its name]
_claim_paths contains [[], ["metadata", "name"]] if {
	input.object.kind == "PersistentVolumeClaim"
	input.object.apiVersion == "v1"
}

_claim_paths contains [path, array.concat(path, ["metadata", "name"])] if {
	input.workload
	some i, _ in input.object.spec.volumeClaimTemplates
	path := ["spec", "volumeClaimTemplates", i]
}

_claim_paths contains [array.concat(path, ["ephemeral", "volumeClaimTemplate"]), array.concat(path, ["name"])] if {
	some i, volume in input.workload.pod.spec.volumes
	volume.ephemeral
	path := pod.path_to(["volumes", i])
}

# Undefined for a claim that picks a volume which exists already.
_request(claim) := {"class": object.get(claim, keys, null), "keys": keys, "spec": spec} if {
	spec := fields.map(claim, "spec")
	spec != {}
	fields.text(spec, "volumeName") == ""
	fields.map(spec, "selector") == {}
	keys := _class_keys(claim)
}

# The old annotation wins over the field.
_class_keys(claim) := keys if {
	keys := ["metadata", "annotations", "volume.beta.kubernetes.io/storage-class"]
	object.get(claim, keys, null) != null
} else := ["spec", "storageClassName"]
