# METADATA
# title: The API server refuses the object, or a field of it cannot work
# description: |
#   Holds every object of a built-in kind, and those in a chart's `crds/`, to the schema of Kubernetes 1.34 and to the
#   server's own checks of names, labels, ports, selectors, probes, volumes, Services, schedules, RBAC and the like. A
#   custom resource is held to the CRD that its release or its cluster brings, but CEL rules are not run. An object
#   whose kind no cluster serves, or that has none, is reported too.
#
#   Helm 4, Flux and kubectl refuse an unknown field, and the first two an `env` name or a port that stands twice. These
#   are errors, though Helm 3 lets them through. These are warnings: an unknown field or value where the profile's
#   Kubernetes is newer than 1.36; a repeated item under Argo CD; a null that a CRD does not allow, which only
#   server-side apply refuses; and an object that a chart renders twice, which only Helm 3 does.
#
#   It also fires on two values that the server accepts and no container can start with: an image that is no reference,
#   and a memory limit below 1Mi written with `m`.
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
	not _is_told_otherwise(fault)
	level := _level(fault)
	effect := _effect(fault)
	finding := report.finding({
		"message": $"{words.subject} {_outcome(effect, level)}: {_dotted(fault.keys)} {fault.problem}",
		"details": [remark | remark := _remarks[effect]],
		"path": fault.path,
		"label": fault.problem,
		"advice": fault.advice,
		"level": level,
		"key": _key(fault),
		"piece": object.get(fault, "piece", null),
		"rejects": [level, effect in {"refused", "pods-refused", "unknown", "not-applied"}] == [null, true],
		"remedies": _remedies(fault),
	})
}

# Two objects that are read as one have many faults, and one cause.
_is_told_otherwise(_) if count(input.slips.lostObjects) > 0

_is_told_otherwise(fault) if {
	some hidden in input.slips.hiddenKeys
	hidden.path == fault.path
}

# A custom resource's pod is read both as a pod and by the CRD, which has the last word on what is unknown.
_is_told_otherwise(fault) if {
	fault.keys[0] == "pod"
	some other in validity.faults
	other.keys[0] == "object"
	other.path == fault.path
}

_is_told_otherwise(fault) if {
	[fault.keys[0], fault.effect] == ["pod", "not-applied"]
	not input.decoded.isPodOwn
}

# Argo CD applies on the server only where it is told to.
_level(fault) := "warning" if {
	fault.effect == "not-applied"
	input.synced
} else := object.get(fault, "level", null)

_remarks := {
	"not-applied": "Helm 4 and Flux refuse this, as they apply on the server. Helm 3 lets it through.",
	"unknown": "Helm 4, Flux and kubectl refuse an unknown field. Helm 3 lets it through, and the field is dropped.",
}

_outcome(effect, level) := _phrase(effect) if {
	effect in {"dropped", "fails", "doubtful"}
} else := _phrase("uncertain") if {
	level == "warning"
} else := _phrase(effect) if {
	effect == "pods-refused"
} else := _phrase("refused")

_phrase(outcome) := _phrases[outcome]

_phrases := {
	"doubtful": $"has a faulty entry on {data.profile.name}",
	"dropped": $"loses a setting on {data.profile.name}, as Kubernetes drops fields that it does not know",
	"fails": $"cannot start on {data.profile.name}{words.consequence}",
	"pods-refused": $"has its pod refused on {data.profile.name}{words.consequence}",
	"refused": $"is refused on {data.profile.name}",
	"uncertain": $"may be refused on {data.profile.name}",
}

# A custom resource may well be stored, and fail only when its operator creates the pod.
_effect(fault) := "pods-refused" if {
	[fault.keys[0], fault.effect] == ["pod", "refused"]
	contains(split(input.workload.apiVersion, "/")[0], ".")
} else := "refused" if {
	[fault.effect, input.workload.controller] == ["pods-refused", "pod"]
} else := fault.effect

_remedies(fault) := [remedies.set_field(fault.path, fault.replacement)] if {
	"replacement" in object.keys(fault)
} else := [remedies.remove_field(fault.path)] if {
	fault.removable == "safe"
} else := [remedies.unsafe(remedies.remove_field(fault.path)) | fault.removable == "unsafe"]

_dotted(keys) := "the pod's spec" if keys == ["pod"]

else := words.field(array.slice(keys, 1, count(keys)))

# A list item goes by its name or key where it has one, so that the fingerprint outlives a reordering.
_key(fault) := concat(".", [_identity(array.slice(fault.path, 0, depth + 1), key) | some depth, key in fault.path])

_identity(path, key) := name if {
	is_number(key)
	item := object.get(input.object, path, {})
	name := object.get(item, "name", object.get(item, "key", null))
	is_string(name)
} else := $"{key}"
