package archlint.lib.validity

# Image references that no runtime accepts.

_faults contains object.union(_image_fault(image.reference, keys), {"path": image.path}) if {
	some image in input.workload.images
	image.status == "unverified"
	image.registry == ""
	keys := _keys_of(image.path)
}

_keys_of(path) := array.concat(["pod"], array.slice(path, depth, count(path))) if {
	depth := count(input.workload.path)
	array.slice(path, 0, depth) == input.workload.path
} else := array.concat(["object"], path)

_image_fault(reference, keys) := _replacing(_fault("pods-refused", keys, problem, "Trim it."), trimmed) if {
	trimmed := trim_space(reference)
	trimmed != reference
	problem := $"is {_quoted(reference)}, which starts or ends with white space"
} else := object.union(_fault("fails", keys, problem, advice), _faulty_piece(reference)) if {
	problem := $"is {_quoted(reference)}, which is not an image reference (InvalidImageName)"
	advice := "Write repository:tag, with the repository in lower case. Look for an empty value or an unquoted tag."
}

# The name is sound, so what follows it is not.
_faulty_piece(reference) := {"piece": "tag"} if {
	regex.match(`^([a-z\d][a-z\d._-]*(:\d+)?/)*[a-z\d][a-z\d._-]*:[^/]*$`, reference)
} else := {}
