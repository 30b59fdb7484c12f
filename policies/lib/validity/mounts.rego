package archlint.lib.validity

import data.archlint.lib.fields

_faults contains _fault(effect, [field, i, list, j, "name"], problem, advice) if {
	_brings_all_volumes
	some field in ["containers", "initContainers"]
	some i, container in input.workload.pod.spec[field]
	some list in ["volumeMounts", "volumeDevices"]
	some j, mount in container[list]
	name := fields.text(mount, "name")
	not name in _volume_names
	effect := object.get({"StatefulSet": "pods-refused"}, input.workload.kind, "refused")
	problem := $"is {_quoted(name)}, and the pod has no volume of that name"
	advice := "Add the volume, or put the mount under the same condition as the volume."
}

# Other operators may add volumes to the pods that they make.
_brings_all_volumes if {
	split(input.workload.apiVersion, "/")[0] in {"v1", "apps", "batch", "extensions", "argoproj.io", "keda.sh"}
	not input.workload.partial
}

_volume_names contains fields.text(volume, "name") if some volume in input.workload.pod.spec.volumes

_volume_names contains fields.text(template, ["metadata", "name"]) if {
	input.workload.kind == "StatefulSet"
	some template in input.object.spec.volumeClaimTemplates
}
