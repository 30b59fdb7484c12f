package archlint.lib.validity

import data.archlint.lib.fields

_faults contains _refusal(node, ["containers"], "is missing or empty", "Check the indentation of the pod's spec.") if {
	not input.workload.partial
	some node in _all("PodSpec")
	count(fields.list(node.value, "containers")) == 0
}

_faults contains _refusal(node, ["image"], "is missing or empty", "Set the image.") if {
	not input.workload.partial
	some node in _all("Container")
	fields.text(node.value, "image") == ""
}

_faults contains object.union(_image_fault(image.reference, keys), {"path": image.path}) if {
	some image in input.workload.images
	image.status == "unverified"
	image.registry == ""
	keys := array.slice(image.path, _shared_depth(image.path), count(image.path))
}

_faults contains object.union(_retyped(node, _refusal(node, [], problem, "Write a whole number.")), {"path": path}) if {
	input.workload.controller == "replicated"
	_group in {"v1", "apps", "extensions"}
	path := ["spec", "replicas"]
	node := {"keys": path, "type": "int32", "value": input.object.spec.replicas}
	not _is_count(node)
	problem := $"is {_described(node.value)}, which is not a number of pods"
}

_shared_depth(path) := depth if {
	depth := count(input.workload.path)
	array.slice(path, 0, depth) == input.workload.path
} else := 0

_image_fault(reference, keys) := _replacing(_fault("pods-refused", keys, problem, "Remove it."), trimmed) if {
	trimmed := trim_space(reference)
	trimmed != reference
	problem := $"is {_quoted(reference)}, with white space at an end"
} else := object.union(_fault("fails", keys, problem, advice), _faulty_piece(reference)) if {
	problem := $"is {_quoted(reference)}, which is not an image reference (InvalidImageName)"
	advice := "Write repository:tag, in lower case but for the tag. Look for an empty value, or a tag that needs quotes."
}

# The name is sound, so what follows it is not.
_faulty_piece(reference) := {"piece": "tag"} if {
	regex.match(`^([a-z\d][a-z\d._-]*(:\d+)?/)*[a-z\d][a-z\d._-]*:[^/]*$`, reference)
} else := {}

_is_count(node) if node.value == null

_is_count(node) if {
	_has_shape(node)
	node.value >= 0
}
