# METADATA
# title: A placement, image or resource field is misplaced, mistyped or invalid
# description: |
#   Fires on what the API server refuses among a pod's scheduling fields, images, requests and limits, and on keys
#   that it does not know where they stand, which it drops. It also fires on two values that the server accepts and
#   no container can start with: an image that is no reference, and a memory limit below 1Mi written with `m`.
#   A mount that names no volume of the pod is refused too. Null and empty fields are fine.
#   A workload whose kind is in the wrong case or API group is reported here if it has
#   no containers; with containers, its source cannot be checked.
# custom:
#   level: error
#   advice: Correct the field's name, indentation, type or value. In a template, `quote` and `nindent` usually do it.
package archlint.rules.fields.invalid_field

import data.archlint.lib.remedies
import data.archlint.lib.report
import data.archlint.lib.validity
import data.archlint.lib.words

findings contains finding if {
	some fault in validity.faults
	field := _dotted(fault.keys)
	finding := report.finding({
		"message": $"{words.subject} {_outcome(_effect(fault))}: {field} {fault.problem}",
		"path": fault.path,
		"label": fault.problem,
		"advice": fault.advice,
		"key": _key(fault),
		"piece": object.get(fault, "piece", null),
		"rejects": fault.effect in {"refused", "pods-refused"},
		"remedies": [remedies.set_field(fault.path, value) | value := fault.replacement],
	})
}

_outcome("dropped") := $"loses a setting on {data.profile.name}, as Kubernetes drops fields that it does not know"

_outcome("fails") := $"cannot start on {data.profile.name}{words.consequence}"

_outcome("pods-refused") := $"has its pod refused on {data.profile.name}{words.consequence}"

_outcome("refused") := $"is refused on {data.profile.name}"

# A custom resource may well be stored, and fail only when its operator creates the pod.
_effect(fault) := "pods-refused" if {
	fault.effect == "refused"
	contains(split(input.workload.apiVersion, "/")[0], ".")
} else := "refused" if {
	[fault.effect, input.workload.controller] == ["pods-refused", "pod"]
} else := fault.effect

_dotted(keys) := trim_left(concat("", [_step(key) | some key in keys]), ".")

_step(key) := $"[{key}]" if is_number(key)

_step(key) := $".{key}" if is_string(key)

# A list item goes by its name or key where it has one, so that the fingerprint outlives a reordering.
_key(fault) := concat(".", [_identity(array.slice(fault.path, 0, depth + 1), key) | some depth, key in fault.path])

_identity(path, key) := name if {
	is_number(key)
	item := object.get(input.object, path, {})
	name := object.get(item, "name", object.get(item, "key", null))
	is_string(name)
} else := $"{key}"
