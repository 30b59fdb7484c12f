package archlint.rules.capacity.quota_refusal

import data.archlint.lib.cluster
import data.archlint.lib.quantity
import data.archlint.lib.words

cluster_findings contains finding if {
	quota := input.cluster.quota
	not quota.guests
	[held, unsure] := [pair | some pair in [[quota.sure, false], [quota.held, true]]; pair[0] > quota.hard][0]
	finding := cluster.finding(
		{
			"message": concat("", [
				$"The releases in the namespace {quota.namespace} fit its quota on {data.profile.name} one by one, ",
				$"but not together: they take {_against(held, quota)}",
			]),
			"key": $"{quota.namespace}/{quota.quota}/{quota.resource}/shared",
			"label": $"counts towards {quota.resource}",
			"details": [],
			"advice": "Ask for less, run fewer replicas, or raise the quota.",
		},
		{"claims": [], "needed": held, "room": quota.hard, "unsure": unsure},
	)
}

# A hook's or a job's pod, which has room beside its own release.
cluster_findings contains finding if {
	quota := input.cluster.quota
	quota.held <= quota.hard
	some index, guest in quota.guests
	guest.own + guest.amount <= quota.hard
	quota.sure + guest.amount > quota.hard
	finding := cluster.finding(
		{
			"message": concat("", [
				$"{guest.title} has its pod refused on {data.profile.name}{words.consequence_at(guest.events)}: ",
				$"{quota.quota} has no room for it beside the pods of other releases",
			]),
			"key": $"{quota.namespace}/{quota.quota}/{quota.resource}/{guest.title}",
			"level": object.get({"Job": "warning"}, guest.for, null),
			"label": $"the quota has too little {quota.resource} left",
			"details": [concat("", [
				$"The namespace's running pods take {quantity.text(quota.sure)} of its {quantity.text(quota.hard)} ",
				$"{quota.resource}, and this pod needs {quantity.text(guest.amount)} more.",
			])],
			"advice": "Ask for less, or raise the quota.",
		},
		{"claims": [{"index": index}], "needed": quota.sure + guest.amount, "room": quota.hard},
	)
}
