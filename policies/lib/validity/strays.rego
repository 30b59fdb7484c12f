package archlint.lib.validity

import data.archlint.lib.fields
import data.archlint.lib.pod
import data.archlint.lib.words

# Keys that Kubernetes does not know where they stand.

_faults contains _unless_later(fault, _fault_of_stray(fault, "unknown")) if {
	some fault in _found("unknown")
	_is_strict(fault)
	not _is_of_another_version(fault)
}

# In an operator's pod, only its CRD could say that a key is unknown. One that is empty does no harm there.
_faults contains stray if {
	some fault in _found("unknown")
	not _is_strict(fault)
	not _is_blank(_written(fault))
	stray := _fault_of_stray(fault, "dropped")
	_is_slip(fault, stray)
}

# Indented too little, it joins one of the objects around the pod's spec.
_faults contains _misplaced("dropped", array.concat(["object"], path)) if {
	some outer in _surroundings
	some key, value in fields.map(input.object, outer)
	_homes[key]
	not _is_blank(value)
	path := array.concat(outer, [key])
}

# Some operators take a pod's fields from a place of their own, and ignore the usual one.
_faults contains object.union(_fault("dropped", ["pod", field], problem, $"Move it to {home}."), {"path": path}) if {
	input.workload.partial
	some field, _ in input.workload.fieldPaths
	path := array.concat(input.workload.path, [field])
	not _is_blank(object.get(input.object, path, null))
	home := concat(".", [$"{key}" | some key in pod.path_to([field])])
	problem := $"belongs at {home}"
}

_faults contains object.union(_fault("dropped", ["pod", "nodeSelector"], problem, advice), {"path": path}) if {
	_group == "kafka.strimzi.io"
	path := array.concat(input.workload.path, ["nodeSelector"])
	not _is_blank(object.get(input.object, path, null))
	problem := "is not a field of Strimzi's pod template"
	advice := "Select the nodes with affinity.nodeAffinity."
}

_faults contains _fault("dropped", ["pod", "resources"], problem, "Move it to a container.") if {
	not _is_blank(object.get(input.workload.pod.spec, "resources", null))
	_drops_pod_resources
	problem := "is a field of the pod only from Kubernetes 1.34"
}

# A later Kubernetes may have more fields, but none that is a placement field in the wrong place or spelling.
_unless_later(fault, stray) := stray if {
	fault.keys[0] == "pod"
	_homes[object.get(stray, "meant", _last(fault.keys))]
} else := _if_not_newer(stray)

_is_strict(fault) if fault.keys[0] == "object"

_is_strict(_) if input.decoded.isPodOwn

_written(fault) := object.get(input.object, _path(fault.keys), fault.value)

_is_blank(null)

_is_blank(value) if _is_empty(value)

_is_slip(fault, _) if _homes[_last(fault.keys)]

_is_slip(fault, stray) if {
	fault.holder in {"PodSpec", "Container"}
	stray.meant
}

_is_slip(fault, _) if {
	count(fault.keys) > 2
	fault.keys[1] in _operators_keep
}

_is_slip(fault, _) if fault.holder in {"ContainerPort", "ResourceRequirements"}

_fault_of_stray(fault, effect) := object.union(_unknown(fault, effect, "Remove it."), {"removable": "safe"}) if {
	_is_blank(_written(fault))
} else := _misplaced(effect, fault.keys) if {
	input.workload
	fault.holder
	_homes[_last(fault.keys)]
} else := object.union(_unknown(fault, effect, $"Did you mean {min(meant)}?"), {"meant": min(meant)}) if {
	meant := {field | some field in fault.wanted; _resembles(lower(_last(fault.keys)), lower(field))}
	count(meant) > 0
} else := _unknown(fault, effect, $"The fields here are {words.list(sort(fault.wanted))}.") if {
	count(fault.wanted) in numbers.range(1, 12)
} else := _unknown(fault, effect, "Check its name and its indentation.")

_unknown(fault, effect, advice) := _fault(effect, fault.keys, $"is not a field of {_knower(fault)}", advice)

_misplaced(effect, keys) := _fault(effect, keys, $"belongs in {home}", $"Move it to {home}.") if {
	home := _homes[_last(keys)]
}

# A letter or two added, lost, swapped or changed.
_resembles(typed, field) if {
	substring(typed, 0, 1) == substring(field, 0, 1)
	abs(count(typed) - count(field)) <= 2
	count(_letters(typed) - _letters(field)) <= 1
	count(_letters(field) - _letters(typed)) <= 1
	count(_letters(typed) & _letters(field)) >= 4
}

_resembles(typed, field) if concat("", [typed, "name"]) == field

_resembles(typed, field) if typed == field

_letters(word) := {letter | some letter in split(word, "")}

# Other custom resources may have such a field of their own.
_surroundings contains array.concat(array.slice(input.workload.path, 0, depth), metadata) if {
	not input.decoded.isPodOwn
	_group in {"apps", "apps.kruise.io", "argoproj.io", "batch", "extensions", "keda.sh"}
	some depth, key in input.workload.path
	some metadata in array.concat([[]], [["metadata"] | key == "spec"])
}

# Where a field belongs, for when it turns up elsewhere.
_homes := {
	"affinity": "the pod's spec",
	"containers": "the pod's spec",
	"hostNetwork": "the pod's spec",
	"image": "a container",
	"imagePullPolicy": "a container",
	"imagePullSecrets": "the pod's spec",
	"initContainers": "the pod's spec",
	"limits": "a container's resources",
	"nodeAffinity": "the pod's affinity",
	"nodeName": "the pod's spec",
	"nodeSelector": "the pod's spec",
	"nodeSelectorTerms": "the required node affinity",
	"podAffinity": "the pod's affinity",
	"podAntiAffinity": "the pod's affinity",
	"priorityClassName": "the pod's spec",
	"requests": "a container's resources",
	"resources": "a container",
	"runtimeClassName": "the pod's spec",
	"schedulerName": "the pod's spec",
	"tolerations": "the pod's spec",
	"topologySpreadConstraints": "the pod's spec",
}
