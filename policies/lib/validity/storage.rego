package archlint.lib.validity

import data.archlint.lib.quantity

# Claims, volumes, and the data of Secrets and ConfigMaps.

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

_object_faults contains _refusal(node, [], "has no source of the volume", "Add one, such as csi or nfs.") if {
	some node in _all("PersistentVolumeSpec")
	count(_sources(node)) == 0
	not _has_stray(node)
}

_object_faults contains _needed(node, "nodeAffinity", "a local volume") if {
	some node in _all("PersistentVolumeSpec")
	node.value.local
	not node.value.nodeAffinity
}

_object_faults contains _refusal(node, ["binaryData", key], "is also a key of data", "Keep one of the two.") if {
	some node in _all("ConfigMap")
	some key, _ in node.value.binaryData
	node.value.data[key]
}

_object_faults contains _refusal(node, ["data", keys[0]], problem, "Add it, or use type Opaque.") if {
	some node in _all("Secret")
	some keys in _keys_by_type[node.value.type]
	count([key | some key in keys; some field in ["data", "stringData"]; node.value[field][key]]) == 0
	problem := $"is missing, and type {node.value.type} needs it"
}

_object_faults contains _refusal(_metadata, ["annotations", key], problem, "Name the ServiceAccount in it.") if {
	not null in _metadata.value
	some node in _all("Secret")
	node.value.type == "kubernetes.io/service-account-token"
	key := "kubernetes.io/service-account.name"
	object.get(_metadata.value, ["annotations", key], "") == ""
	problem := $"is missing, and type {node.value.type} needs it"
}

_claims := [node | some node in _all("PersistentVolumeClaimSpec"); _is_certain(node)]

# Of each inner list, one key is needed.
_keys_by_type := {
	"kubernetes.io/basic-auth": [["username", "password"]],
	"kubernetes.io/dockercfg": [[".dockercfg"]],
	"kubernetes.io/dockerconfigjson": [[".dockerconfigjson"]],
	"kubernetes.io/ssh-auth": [["ssh-privatekey"]],
	"kubernetes.io/tls": [["tls.crt"], ["tls.key"]],
}
