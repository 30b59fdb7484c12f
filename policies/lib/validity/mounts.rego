package archlint.lib.validity

import data.archlint.lib.fields

_faults contains _fault(_mount_effect, [field, i, list, j, "name"], problem, advice) if {
	_brings_all_volumes
	some field in ["containers", "initContainers"]
	some i, container in input.workload.pod.spec[field]
	some list in ["volumeMounts", "volumeDevices"]
	some j, mount in container[list]
	name := fields.text(mount, "name")
	not name in _volume_names
	problem := $"is {_quoted(name)}, and the pod has no volume of that name"
	advice := "Add the volume, or put the mount under the same condition as the volume."
}

_faults contains _fault(_mount_effect, [field, i, "volumeMounts", j, "mountPath"], problem, advice) if {
	_brings_all_volumes
	some field in ["containers", "initContainers"]
	some i, container in input.workload.pod.spec[field]
	some j, path in _repeats(container.volumeMounts, "mountPath")
	problem := $"is {_quoted(path)}, as that of an earlier mount is"
	advice := "Remove one of the two mounts, or give it another path."
}

_faults contains _fault(_mount_effect, ["volumes", i, "name"], problem, advice) if {
	_brings_all_volumes
	some i, name in _repeats(input.workload.pod.spec.volumes, "name")
	not name in _claim_template_names
	problem := $"is {_quoted(name)}, as that of an earlier volume is"
	advice := "Remove one of the two volumes, or give it another name."
}

_mount_effect := object.get({"StatefulSet": "pods-refused"}, input.workload.kind, "refused")

_repeats(entries, key) := {i: text |
	texts := [fields.text(entry, key) | some entry in entries]
	some i, text in texts
	text != ""
	text in array.slice(texts, 0, i)
}

# Other operators may add volumes to the pods that they make.
_brings_all_volumes if {
	split(input.workload.apiVersion, "/")[0] in {"v1", "apps", "batch", "extensions", "argoproj.io", "keda.sh"}
	not input.workload.partial
}

_volume_names contains fields.text(volume, "name") if some volume in input.workload.pod.spec.volumes

_volume_names contains name if some name in _claim_template_names

# Each takes the place of every volume of its name.
_claim_template_names contains fields.text(template, ["metadata", "name"]) if {
	input.workload.kind == "StatefulSet"
	some template in input.object.spec.volumeClaimTemplates
}
