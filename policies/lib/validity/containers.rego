package archlint.lib.validity

import data.archlint.lib.quantity
import data.archlint.lib.version

_faults contains fault if {
	_nodes.PodSpec
	some fault in _container_faults
}

_container_faults contains _refusal(node, ["image"], "is missing or empty", "Set the image.") if {
	not input.workload.partial
	some node in _nodes.Container
	_text(node, "image") == ""
}

_container_faults contains _refusal(node, ["name"], problem, "Give each container a name of its own.") if {
	some node in _all("Container")
	array.slice(node.keys, 0, 2) == ["pod", "initContainers"]
	some other in input.decoded.stored.pod.containers
	other.name == node.value.name
	problem := $"is {_quoted(other.name)}, which is also the name of a regular container"
}

_container_faults contains _forbidden(node, field, "an init container without restartPolicy: Always") if {
	some node in _all("Container")
	node.keys[1] == "initContainers"
	not _has(node, "restartPolicy")
	some field in ["lifecycle", "livenessProbe", "readinessProbe", "startupProbe"]
	node.value[field]
}

_container_faults contains _refusal(node, ["restartPolicy"], problem, "Remove it, or move it to the pod's spec.") if {
	version.minor < 35
	some node in _all("Container")
	[node.keys[1], node.value.restartPolicy] != ["initContainers", "Always"]
	problem := "is set, and before Kubernetes 1.35 it can only be Always, on an init container"
}

_container_faults contains _refusal(node, ["successThreshold"], problem, "Write 1, or leave it out.") if {
	some node in _all("Probe")
	_last(node.keys) != "readinessProbe"
	threshold := node.value.successThreshold
	threshold > 1
	problem := $"is {threshold}, and only a readiness probe takes more than 1"
}

_container_faults contains _forbidden(node, "terminationGracePeriodSeconds", "a readiness probe") if {
	some node in _all("Probe")
	_last(node.keys) == "readinessProbe"
	node.value.terminationGracePeriodSeconds
}

_container_faults contains _refusal(node, ["seconds"], problem, advice) if {
	some node in _all("SleepAction")
	grace := object.get(input.decoded.stored.pod, "terminationGracePeriodSeconds", 30)
	is_number(grace)
	node.value.seconds > max([grace, 1])
	problem := $"is {node.value.seconds}, above the pod's grace period of {grace}"
	advice := "Shorten it, or raise terminationGracePeriodSeconds."
}

_container_faults contains _refusal(node, ["valueFrom"], "is set beside a value", "Keep value or valueFrom.") if {
	some node in _nodes.EnvVar
	is_object(node.value.valueFrom)
	_has(node, "value")
}

_container_faults contains _unsupported(node, ["fieldPath"], choices) if {
	some node in _all("ObjectFieldSelector")
	_has(node, "fieldPath")
	choices := _pod_fields[node.keys[1] == "volumes"]
	not node.value.fieldPath in choices
	not _names_entry(node.value.fieldPath)
}

_container_faults contains _missing(node, "containerName") if {
	some node in _all("ResourceFieldSelector")
	node.keys[1] == "volumes"
	not _has(node, "containerName")
}

_container_faults contains _refusal(node, ["divisor"], problem, advice) if {
	some node in _all("ResourceFieldSelector")
	not quantity.milli(node.value.divisor) in {0, 1000}
	quantity.milli(node.value.divisor)
	not _is_unit(endswith(node.value.resource, ".cpu"), quantity.milli(node.value.divisor))
	problem := $"is {_quoted(node.value.divisor)}, which is not a unit of {node.value.resource}"
	advice := "Use 1m or 1 for cpu, and 1, 1Ki, 1Mi or the like for the rest."
}

_is_unit(true, 1)

_is_unit(false, amount) if {
	some suffix in ["k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]
	amount == quantity.milli($"1{suffix}")
}

# By whether it is for a volume.
_pod_fields := {
	true: ["metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations"],
	false: [
		"metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.serviceAccountName",
		"status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs",
	],
}

_names_entry(path) if {
	[map, key] := split(trim_suffix(path, "']"), "['")
	endswith(path, "']")
	map in {"metadata.labels", "metadata.annotations"}
	_spells("AnnotationKey", key)
}

# An old name of spec.nodeName.
_names_entry("spec.host")
