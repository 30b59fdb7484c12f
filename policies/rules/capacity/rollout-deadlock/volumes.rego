package archlint.rules.capacity.rollout_deadlock

import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.remedies
import data.archlint.lib.report
import data.archlint.lib.rollout
import data.archlint.lib.volumes
import data.archlint.lib.words

findings contains finding if {
	count(volumes.exclusive) > 0
	rollout.only_surges
	not pod.is_daemon
	placement.schedules
	not volumes.starved
	claim := [each | some each in volumes.exclusive; _blocks(each)][0]
	finding := report.finding({
		"message": concat("", [
			$"{words.subject} installs on {data.profile.name}, but an update {_outlook[claim.mode]} ",
			$"for the {claim.mode} claim {claim.name}, which the old pod holds",
		]),
		"path": array.concat(rollout.strategy.path, ["type"]),
		"key": "volume",
		"label": "no old pod may stop before a new one is ready",
		"details": [_why[claim.mode], _unavailable],
		"advice": "Set type: Recreate in its strategy, or use a StatefulSet.",
		"remedies": [
			remedies.unsafe(_set([], {"type": "Recreate"})),
			remedies.unsafe(_set(["rollingUpdate", "maxUnavailable"], 1)),
		],
	})
}

_blocks(claim) if claim.mode == "ReadWriteOncePod"

_blocks(_) if placement.may_spread

_outlook := {"ReadWriteOnce": "can wait for ever", "ReadWriteOncePod": "waits for ever"}

_why := {
	"ReadWriteOnce": "The volume is attached to one node at a time, and the new pod may land on another.",
	"ReadWriteOncePod": "Only one pod at a time can use the volume.",
}
