package archlint.lib.validity

# The data of Secrets and ConfigMaps.

_object_faults contains fault if {
	input.object.kind in {"ConfigMap", "Secret"}
	some fault in _data_faults
}

_data_faults contains _refusal(node, ["binaryData", key], "is also a key of data", "Keep one of the two.") if {
	some node in _all("ConfigMap")
	some key, _ in node.value.binaryData
	node.value.data[key]
}

_data_faults contains _refusal(node, ["data", keys[0]], problem, "Add it, or use type Opaque.") if {
	some node in _all("Secret")
	some keys in _keys_by_type[node.value.type]
	count([key | some key in keys; some field in ["data", "stringData"]; node.value[field][key]]) == 0
	problem := $"is missing, and type {node.value.type} needs it"
}

_data_faults contains _refusal(_metadata, ["annotations", key], problem, "Name the ServiceAccount in it.") if {
	not null in _metadata.value
	some node in _all("Secret")
	node.value.type == "kubernetes.io/service-account-token"
	key := "kubernetes.io/service-account.name"
	object.get(_metadata.value, ["annotations", key], "") == ""
	problem := $"is missing, and type {node.value.type} needs it"
}

# Of each inner list, one key is needed.
_keys_by_type := {
	"kubernetes.io/basic-auth": [["username", "password"]],
	"kubernetes.io/dockercfg": [[".dockercfg"]],
	"kubernetes.io/dockerconfigjson": [[".dockerconfigjson"]],
	"kubernetes.io/ssh-auth": [["ssh-privatekey"]],
	"kubernetes.io/tls": [["tls.crt"], ["tls.key"]],
}
