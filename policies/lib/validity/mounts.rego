package archlint.lib.validity

_faults contains fault if {
	_nodes.PodSpec
	some fault in _mount_faults
}

_mount_faults contains _fault(_mount_effect, array.concat(node.keys, ["name"]), problem, advice) if {
	not null in _volume_names
	some node in _all_of(["VolumeMount", "VolumeDevice"])
	node.keys[0] == "pod"
	_has(node, "name")
	not node.value.name in _volume_names
	problem := $"is {_quoted(node.value.name)}, and the pod has no volume of that name"
	advice := "Add the volume, or put the mount under the same condition as the volume."
}

_mount_faults contains _refusal(node, ["mountPropagation"], problem, advice) if {
	some node in _all("VolumeMount")
	node.value.mountPropagation == "Bidirectional"
	container := _at(array.slice(node.keys, 0, count(node.keys) - 2))
	object.get(container, ["securityContext", "privileged"], false) == false
	is_object(object.get(container, "securityContext", {}))
	advice := "Use HostToContainer, or make the container privileged."
	problem := "is Bidirectional, which needs a privileged container"
}

_mount_faults contains _refusal(node, ["sources"], $"writes the file {_quoted(path)} twice", advice) if {
	some node in _all("ProjectedVolumeSource")
	some path in _repeats([item.path |
		some source in node.value.sources
		some kind in ["configMap", "downwardAPI", "secret"]
		some item in source[kind].items
	])
	advice := "Give each a path of its own."
}

_mount_faults contains _missing(secret, "name") if {
	some node in _all("CSIVolumeSource")
	secret := _child(node, ["nodePublishSecretRef"])
	is_object(secret.value)
	not _has(secret, "name")
}

_mount_effect := object.get({"StatefulSet": "pods-refused"}, input.workload.kind, "refused")

# Null stands for any that is at fault or unknown.
_volume_names contains object.get(volume, "name", null) if some volume in input.decoded.stored.pod.volumes

_volume_names contains null if null in input.decoded.stored.pod.volumes

_volume_names contains null if input.decoded.stored.pod.volumes == null

_volume_names contains null if input.decoded.stored.object.spec.volumeClaimTemplates == null

_volume_names contains name if some name in _claim_template_names

# Each takes the place of every volume of its name.
_claim_template_names contains object.get(template, ["metadata", "name"], null) if {
	input.workload.kind == "StatefulSet"
	some template in input.object.spec.volumeClaimTemplates
}
