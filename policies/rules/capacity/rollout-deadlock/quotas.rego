package archlint.rules.capacity.rollout_deadlock

import data.archlint.lib.budgets
import data.archlint.lib.remedies
import data.archlint.lib.report

release_findings contains finding if {
	some charge in budgets.without_room
	charge.extra.for == "update"
	path := array.concat(charge.extra.path, ["rollingUpdate", "maxUnavailable"])
	finding := report.finding({
		"message": concat("", [
			$"{charge.object.kind} {charge.object.name} installs on {data.profile.name}, ",
			$"but {charge.quota} has no room for the first new pod of an update",
		]),
		"object": charge.object,
		"path": path,
		"key": "quota",
		"label": "no old pod may stop before a new one is ready",
		"details": [budgets.account(charge)],
		"advice": "Set rollingUpdate.maxUnavailable: 1 in its strategy, or raise the quota by one pod's worth.",
		"remedies": [
			remedies.unsafe(remedies.set_field(path, 1)),
			remedies.unsafe(remedies.set_field(charge.extra.path, {"type": "Recreate"})),
		],
	})
}
