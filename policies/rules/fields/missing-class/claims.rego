package archlint.rules.fields.missing_class

import data.archlint.lib.fields
import data.archlint.lib.pod

# The object's claims that wait for a volume to be provisioned, as {name, class, path}. With no class, that is null.
_claims contains object.union(_class(path), {"name": fields.text(input.object, named)}) if {
	some [path, named] in _claim_paths
	spec := fields.map(input.object, array.concat(path, ["spec"]))
	spec != {}
	fields.text(spec, "volumeName") == ""
	fields.map(spec, "selector") == {}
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

# The old annotation wins over the field.
_class(claim) := {"class": class, "path": path} if {
	path := array.concat(claim, ["metadata", "annotations", "volume.beta.kubernetes.io/storage-class"])
	class := object.get(input.object, path, null)
	class != null
} else := {"class": object.get(input.object, path, null), "path": path} if {
	path := array.concat(claim, ["spec", "storageClassName"])
}
