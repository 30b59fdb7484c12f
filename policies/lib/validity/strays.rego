package archlint.lib.validity

import data.archlint.lib.fields
import data.archlint.lib.pod
import data.archlint.lib.words

# Keys that Kubernetes does not know where they stand. It drops them, so an empty one does no harm.

_faults contains _stray(node, key) if {
	some node in _nodes
	_structs[node.type]
	some key, value in node.value
	is_string(key)
	not _structs[node.type][key]
	not _unchecked[node.type][key]
	not _is_empty(value)
}

# Indented too far, a field joins the mapping above it, or the last item of the list above it.
_faults contains _misplaced(array.flatten([node.keys, [field], inner.keys, [key]]), key) if {
	some node in _nodes
	unchecked := _unchecked[node.type]
	some field, value in node.value
	field in unchecked
	inner := _last_mapping(value)
	some key in ["affinity", "nodeSelector", "resources", "tolerations", "topologySpreadConstraints"]
	not _is_empty(object.get(inner.value, key, null))
}

# Indented too little, it joins one of the objects around the pod's spec.
_faults contains object.union(_misplaced(path, key), {"path": path}) if {
	some outer in _surroundings
	some key, value in fields.map(input.object, outer)
	_homes[key]
	not _is_empty(value)
	path := array.concat(outer, [key])
}

# Some operators take a pod's fields from a place of their own, and ignore the usual one.
_faults contains object.union(_fault("dropped", [field], problem, $"Move it to {home}."), {"path": path}) if {
	input.workload.partial
	some field, _ in input.workload.fieldPaths
	path := array.concat(input.workload.path, [field])
	not _is_empty(object.get(input.object, path, null))
	home := concat(".", [$"{key}" | some key in pod.path_to([field])])
	problem := $"belongs at {home}"
}

_faults contains object.union(_fault("dropped", ["nodeSelector"], problem, advice), {"path": path}) if {
	_group == "kafka.strimzi.io"
	path := array.concat(input.workload.path, ["nodeSelector"])
	not _is_empty(object.get(input.object, path, null))
	problem := "is not a field of Strimzi's pod template"
	advice := "Select the nodes with affinity.nodeAffinity."
}

_faults contains _fault("dropped", ["resources"], problem, "Move it to a container.") if {
	not _is_empty(object.get(input.workload.pod.spec, "resources", null))
	_drops_pod_resources
	problem := "is a field of the pod only from Kubernetes 1.34"
}

_stray(node, key) := _misplaced(array.concat(node.keys, [key]), key) if {
	_homes[key]
} else := object.union(_unknown(node, key, $"Did you mean {min(meant)}?"), {"meant": min(meant)}) if {
	meant := {field | some field, _ in _structs[node.type]; _resembles(lower(key), lower(field))}
	count(meant) > 0
} else := _unknown(node, key, $"The fields here are {words.list(object.keys(_structs[node.type]))}.") if {
	not _unchecked[node.type]
}

_unknown(node, key, advice) := _fault("dropped", array.concat(node.keys, [key]), "is not a field of Kubernetes", advice)

_misplaced(keys, field) := _fault("dropped", keys, $"belongs in {_homes[field]}", $"Move it to {_homes[field]}.")

# A letter or two added, lost, swapped or changed.
_resembles(typed, field) if {
	substring(typed, 0, 1) == substring(field, 0, 1)
	abs(count(typed) - count(field)) <= 2
	count(_letters(typed) - _letters(field)) <= 1
	count(_letters(field) - _letters(typed)) <= 1
	count(_letters(typed) & _letters(field)) >= 4
}

_resembles(typed, field) if concat("", [typed, "name"]) == field

_letters(word) := {letter | some letter in split(word, "")}

_last_mapping(value) := {"keys": [], "value": value} if {
	is_object(value)
} else := {"keys": [count(value) - 1], "value": _last(value)} if {
	is_array(value)
	is_object(_last(value))
}

# Other custom resources may have such a field of their own.
_surroundings contains array.concat(array.slice(input.workload.path, 0, depth), metadata) if {
	_group in {"v1", "apps", "apps.kruise.io", "argoproj.io", "batch", "extensions", "keda.sh"}
	some depth, key in input.workload.path
	some metadata in array.concat([[]], [["metadata"] | key == "spec"])
}

_group := split(input.workload.apiVersion, "/")[0]
