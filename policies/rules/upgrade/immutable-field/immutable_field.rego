# METADATA
# title: The API server refuses the update
# description: |
#   The object exists in the previous version, and the change touches a field that cannot be changed, or not in that
#   direction: a selector, a `roleRef`, a Job's pod, a StatefulSet's claims, a claim's class or a smaller size. Fields
#   are compared after the API server's defaults. Hooks and whatever else is made anew are no finding, nor is a value
#   that is random or comes from `lookup`.
#
#   It is a warning where the cluster may let the update through, as when a Job has deleted itself, and where the
#   chart's major version rises. With no previous version, it warns of such a field that holds the chart's version.
# custom:
#   level: error
#   advice: Keep the old value, or give the object a new name so that it is made anew.
package archlint.rules.upgrade.immutable_field

import data.archlint.lib.changes
import data.archlint.lib.remedies
import data.archlint.lib.report
import data.archlint.lib.updates
import data.archlint.lib.upgrades
import data.archlint.lib.words

findings contains finding if {
	input.update
	not upgrades.is_never_updated
	upgrade := data.release.previous
	some refusal in updates.refusals
	first := _leading(refusal.changes)
	doubts := _doubts(refusal)
	finding := upgrades.finding(upgrade, {
		"message": $"{words.subject} {_verb(doubts)} in {upgrades.phrase(upgrade)}: {_why(refusal)}",
		"path": first.path,
		"key": words.field(refusal.field),
		"label": _label(first),
		"level": _level(doubts),
		"details": array.concat(_listed(first, refusal.changes), [$"It goes through if {doubt}." | some doubt in doubts]),
		"advice": _way_through(refusal.field),
		"remedies": [remedies.unsafe(_undone(first)) | count(refusal.changes) == 1; _can_be_undone(refusal)],
	})
}

findings contains finding if {
	count(input.versioned) > 0
	not upgrades.is_never_updated
	not _deletes_itself(input.object)
	some held in input.versioned
	some keys in updates.fixed_fields
	changes.starts_with(held.path, keys)
	not updates.may_change({"path": held.path, "from": null, "to": null})
	not keys in {refusal.field | some refusal in updates.refusals}
	finding := report.finding({
		"message": concat("", [
			$"{words.subject} cannot be upgraded to the chart's next release: ",
			$"{words.field(keys)} holds its {held.what}, and cannot be changed",
		]),
		"path": held.path,
		"key": $"version in {words.field(keys)}",
		"label": "changes with each release",
		"level": "warning",
		"inTemplate": true,
		"foresees": true,
		"advice": _without_version,
	})
}

# A value that is there has a line of its own.
_leading(all_changes) := array.concat([change | some change in all_changes; change.to != null], all_changes)[0]

_doubts(refusal) := array.concat(
	[doubt | doubt := refusal.unless],
	["the Job has finished and deleted itself by then" | _deletes_itself(input.update.from)],
)

_deletes_itself(job) if is_number(job.spec.ttlSecondsAfterFinished)

_verb(doubts) := "is refused" if doubts == []

else := "may be refused"

_level(doubts) := null if doubts == []

else := "warning"

_undone(change) := remedies.remove_field(change.path) if change.from == null

else := remedies.set_field(change.path, change.from)

_can_be_undone(refusal) if {
	not updates.kind in {"Secret", "ConfigMap", "Job.batch", "Pod"}
	not refusal.field == ["spec", "versions"]
}
