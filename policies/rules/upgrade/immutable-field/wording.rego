package archlint.rules.upgrade.immutable_field

import data.archlint.lib.updates
import data.archlint.lib.words

_most_listed := 3

_longest_value := 200

_why(refusal) := $"{words.field(refusal.field)} cannot change in this way, since {why}" if {
	why := refusal.why
} else := $"{words.field(refusal.field)} cannot be changed"

_listed(first, all_changes) := array.concat(shown, more) if {
	ordered := array.concat([first], [change | some change in all_changes; change != first])
	shown := [_described(change, change == first) | some change in array.slice(ordered, 0, _most_listed)]
	more := [$"{left} more of its values change." | left := count(ordered) - _most_listed; left > 0]
}

_described(change, is_first) := sentence if {
	_may_quote(change)
	_is_quoted(is_first)
	sentence := $"{words.field(change.path)} was {_shown(change.from)}, and is now {_shown(change.to)}."
} else := $"{words.field(change.path)} is added." if {
	change.from == null
} else := $"{words.field(change.path)} is removed." if {
	change.to == null
} else := $"{words.field(change.path)} changes."

# A pod's spec may hold anything, so only the field that the finding stands on is quoted.
_is_pod if updates.kind in {"Job.batch", "Pod"}

_is_quoted(true)

_is_quoted(false) if not _is_pod

_label(change) := $"was {_shown(change.from)}" if {
	_may_quote(change)
} else := "changed"

# A private value is masked only where it is spelt whole, so none is cut or escaped.
_may_quote(change) if {
	not _is_private(change.path)
	every value in [change.from, change.to] {
		count($"{value}") <= _longest_value
		not contains($"{value}", "\n")
	}
}

_is_private(path) if path[0] in {"data", "binaryData"}

_is_private(path) if "env" in path

_shown(value) := "not set" if {
	value == null
} else := $`"{value}"` if {
	is_string(value)
} else := json.marshal(value)

_delete := $"kubectl delete {lower(input.object.kind)} {input.object.metadata.name}"

_way_through(field) := $"Set {field[1]}.rollingUpdate to null beside it, or keep the old strategy." if {
	field[1] in {"strategy", "updateStrategy"}
} else := "Keep that version in the list, with `served: false` if need be, until its objects are migrated." if {
	field == ["spec", "versions"]
} else := _way_for_selector if {
	field == ["spec", "selector"]
} else := _way

_way_for_selector := "Keep the old value: deleting this StatefulSet deletes its claims, as whenDeleted is Delete." if {
	input.update.from.spec.persistentVolumeClaimRetentionPolicy.whenDeleted == "Delete"
} else := $"Keep the old value, or have users run `{_delete}` first. Its claims stay." if {
	updates.kind == "StatefulSet.apps"
} else := _way

_way := object.get(_ways, updates.kind, $"Keep the old value, give it a new name, or have users run `{_delete}` first.")

_ways := {
	"Job.batch": _anew,
	"Pod": _anew,
	"StatefulSet.apps": $"Keep the old value, or have users run `{_delete} --cascade=orphan` first. Its pods stay.",
	"PersistentVolumeClaim": "Keep the old value. To change it, make a claim with another name and copy the data.",
	"PersistentVolume": "Keep the old value. To change it, make a volume with another name, and a claim for it.",
	"CustomResourceDefinition.apiextensions.k8s.io": "Keep the old value: deleting the CRD deletes all its objects.",
}

_anew := "Have it recreated: make it a hook, or end its name with the release's revision or a hash of its spec." if {
	data.release.helm
} else := $"Give it a new name, or run `{_delete}` first."

default _without_version := "Take the version out of that field. That change is refused too, so announce it."

_without_version := "Make it a hook, or end its name with the release's revision." if _is_pod
