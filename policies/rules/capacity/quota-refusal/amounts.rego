package archlint.rules.capacity.quota_refusal

import data.archlint.lib.budgets
import data.archlint.lib.quantity
import data.archlint.lib.report
import data.archlint.lib.usage
import data.archlint.lib.words

_exceeded(present) := {objection |
	some use in usage.uses(present)
	objection := object.union(_excess(use), {
		"resources": [name | [_, name] := usage.compute(use.resource)],
		"key": $"{use.quota}/{use.resource}",
		"path": use.path,
		"label": $"the quota allows {quantity.text(use.hard)} {use.resource}",
		"advice": "Ask for less, or raise the quota.",
	})
}

_excess(use) := {"outcome": "is refused", "reason": $"it takes {_against(use.own, use)}"} if {
	use.own > use.hard
} else := {"outcome": _pod_refused, "reason": $"one pod takes {_against(each, use)}"} if {
	each := use.pod + use.claims
	each > use.hard
} else := {"outcome": $"gets only {fit} of its {usage.pods} pods", "reason": $"they take {_against(total, use)}"} if {
	total := usage.pods * (use.pod + use.claims)
	total > use.hard
	fit := quantity.quotient(use.hard, use.pod + use.claims)
}

_against(amount, use) := $"{quantity.text(amount)} {use.resource}, and {use.quota} allows {quantity.text(use.hard)}"

release_findings contains finding if {
	some budget, members in budgets.charges
	largest := max({[charge.held, charge] | some charge in members})[1]
	budgets.held[budget] > largest.hard
	taken := _against(budgets.held[budget], largest)
	takers := array.reverse(sort([[charge.held, _title(charge)] | some charge in members; charge.held > 0]))
	finding := report.finding({
		"message": $"The release does not fit its quota on {data.profile.name}: it takes {taken}",
		"object": largest.object,
		"path": largest.path,
		"key": $"{largest.quota}/{largest.resource}/total",
		"label": "the largest share",
		"details": [$"{title}: {quantity.text(held)}" | some [held, title] in array.slice(takers, 0, 5)],
		"advice": "Ask for less, run fewer replicas, or raise the quota.",
	})
}

# A Job that is created with the release may be admitted before the other pods, and end.
release_findings contains finding if {
	some charge in budgets.without_room
	charge.extra.for != "update"
	finding := report.finding({
		"message": concat("", [
			$"{_title(charge)} has its pod refused on {data.profile.name}{words.consequence_at(charge.extra.events)}: ",
			$"{charge.quota} has no room for it beside the release's other pods",
		]),
		"object": charge.object,
		"path": charge.path,
		"key": "beside",
		"level": object.get({"Job": "warning"}, charge.extra.for, null),
		"label": $"the quota has too little {charge.resource} left",
		"details": [budgets.account(charge)],
		"advice": "Ask for less, or raise the quota.",
	})
}

_title(charge) := $"{charge.object.kind} {charge.object.name}"
