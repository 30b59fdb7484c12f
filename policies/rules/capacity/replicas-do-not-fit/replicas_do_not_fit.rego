# METADATA
# title: Some replicas stay Pending
# description: >-
#   One pod fits, but anti-affinity, a host port, topology spread or the nodes' size leaves no place for all
#   replicas, even with every pool at its largest and nothing else running.
# custom:
#   level: error
#   advice: Run fewer replicas, make the constraint a preference, or add nodes.
package archlint.rules.capacity.replicas_do_not_fit

import data.archlint.lib.messages
import data.archlint.lib.placement
import data.archlint.lib.remedies
import data.archlint.lib.replicas
import data.archlint.lib.report
import data.archlint.lib.words

findings contains finding if {
	placement.overflows
	finding := report.finding({
		"message": concat("", [
			$"{words.subject} has room for {_limit.fit} of its {replicas.wanted} pods on {data.profile.name}, ",
			$"and the rest stay Pending{words.consequence}",
		]),
		"path": messages.limit_path(_limit),
		"label": messages.limit_reason(_limit),
		"details": array.flatten([messages.room_by_pool(_limit), messages.pool_rejections, [$"{_explanation}."]]),
		"advice": $"{_advice}, or run at most {words.counted(_limit.fit, "pod")}.",
		"remedies": _remedies,
	})
}

_limit := replicas.at_most

# The policy under which nodes that the pod cannot use still count as a domain.
_policy := policies[_limit.emptiest.obstacle] if {
	_limit.floor == 0
	policies := {"taint": "nodeTaintsPolicy", "selector": "nodeAffinityPolicy"}
}

_explanation := $"Under {_policy}: Ignore, {_limit.emptiest.pool.name} counts as a domain but takes no pod" if {
	_policy
} else := $"With {words.counted(_limit.domains, "domain")}, fewer than minDomains, each holds only maxSkew pods" if {
	_limit.domains
} else := concat("", [
	$"The domain of {_limit.emptiest.pool.name} is full at {words.counted(_limit.floor, "pod")}, ",
	$"and {messages.limit_reason(_limit)}",
]) if {
	_limit.emptiest
} else := $"There is no place for more: {messages.limit_reason(_limit)}"

_advice := $"Set {_policy}: Honor" if {
	_policy
} else := "Lower minDomains" if {
	_limit.domains
} else := {
	"anti-affinity": "Make the anti-affinity a preference, add nodes",
	"affinity": "Make the affinity a preference",
	"host-port": "Reach the pods through a Service instead of a host port, add nodes",
	"spread": "Set whenUnsatisfiable: ScheduleAnyway, raise maxSkew",
	"size": "Lower the requests, add nodes",
}[_limit.kind]

default _remedies := []

_remedies := array.flatten([
	[_set(_policy, "Honor") | _policy],
	[remedies.unsafe(_set("minDomains", _limit.domains)) | _limit.domains > 0],
	[remedies.unsafe(_set("whenUnsatisfiable", "ScheduleAnyway"))],
]) if {
	_limit.kind == "spread"
}

_set(field, value) := remedies.set_in_spec(_limit.path, field, value)
