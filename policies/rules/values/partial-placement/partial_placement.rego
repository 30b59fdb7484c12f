# METADATA
# title: A placement value reaches some of the chart's pods, but not this one
# description: >-
#   Whoever moves the chart to other nodes leaves this pod behind. It fires where a global or chart-wide value places at
#   least half of the chart's own pods, or all its servers, but not this one; where most take the field from
#   some value and this one from none; and where the pod takes a component's tolerations but not its nodeSelector, or
#   the reverse. Tests and pods that tolerate everything are left alone, and a DaemonSet is held only against its like.
#   It is a notice where a value that you give stops at a subchart that has its own. A chart with no values at all is
#   left alone.
# custom:
#   level: warning
#   advice: Let the pod's template take the field from the same value, or from one of its own.
package archlint.rules.values.partial_placement

import data.archlint.lib.report
import data.archlint.lib.words

source_findings contains finding if {
	some told in _told
	gap := told.gap
	alike := [other | some other in _told; other.shared == told.shared]
	fields := {other.gap.field | some other in alike}
	finding := report.finding(object.union(_sentences(told, fields, {other.name | some other in alike}), {
		"key": concat(" ", array.concat([gap.field], [gap.part | gap.part])),
		"subject": report.location(gap),
		"evidence": told.evidence,
	}))
}

source_findings contains finding if {
	some value in input.source.stoppedValues
	finding := report.finding({
		"message": $"{value.name} does not reach the {value.field} of {value.object}, whose subchart has {value.instead}",
		"key": value.name,
		"level": "notice",
		"label": "not passed on to the subchart",
		"advice": $"Set {value.instead} too, if that pod should follow.",
		"subject": report.location(value),
		"evidence": value.evidence,
	})
}

_is_exempt(gap) if {
	gap.field == "tolerations"
	some toleration in gap.tolerations
	toleration.operator == "Exists"
	object.get(toleration, "key", "") == ""
}

_is_exempt(gap) if {
	gap.field == "topologySpreadConstraints"
	gap.controller != "replicated"
}

_is_exempt(gap) if {
	gap.field == "topologySpreadConstraints"
	gap.isSingle
	every value in gap.missed {
		value.breadth != "global"
	}
}

# The fields that one pod misses in the same way have `shared` in common, and are told in one sentence.
_told contains object.union(explanation, {"gap": gap, "shared": shared}) if {
	some gap in input.source.placementGaps
	not _is_exempt(gap)
	explanation := _explanation(gap)
	shared := [gap.object, report.location(gap), gap.takes, explanation.how, explanation.others]
}

_explanation(gap) := explanation if {
	value := [value | some value in gap.missed; _should_reach(gap, value)][0]
	explanation := {"how": "ignores", "name": value.name, "others": _others(value.pods), "evidence": value.evidence}
} else := explanation if {
	gap.takes == []
	_is_usual(gap, gap.pods)
	not _is_even_split(gap, gap.pods)
	not _needs_no_affinity(gap)
	explanation := {"how": "lacks", "name": gap.examples[0], "others": _others(gap.pods), "evidence": gap.evidence}
}

_sentences(told, fields, names) := sentences if {
	told.how == "ignores"
	effect := $"{_by_count(names, "sets", "set")} the {words.list(fields)} of {told.others}"
	sentences := {
		"message": $"{told.gap.object} ignores {words.list(names)}, which {effect}",
		"label": $"no {words.either(fields)} from {_by_count(names, "that value", "those values")}",
		"advice": _advice(told.gap, words.list(names)),
	}
} else := {
	"message": $"No value sets the {words.either(fields)} of {told.gap.object}, though one does for {told.others}",
	"label": $"no {words.either(fields)} from a value",
	"advice": $"Give it {_by_count(names, "a value", "values")} like {words.list(names)}.",
}

_by_count(items, one, _) := one if count(items) == 1

_by_count(items, _, several) := several if count(items) > 1

# A selector is enough to move a pod that runs once.
_needs_no_affinity(gap) if {
	gap.field == "affinity"
	gap.controller in {"job", "pod"}
	gap.takesSelector
}

_advice(gap, names) := $"Let its template print {names} too." if {
	gap.takes == []
} else := $"Let its template fall back to {names} where {gap.takes[0]} is empty."

_should_reach(gap, value) if {
	value.breadth != "component"
	_is_usual(gap, value.pods)
	_is_meant_for_all(gap, value)
	not _goes_its_own_way(gap, value)
}

# A Job that cannot follow the servers holds up the install, however many Jobs there are.
_should_reach(gap, value) if {
	value.breadth != "component"
	gap.takes == []
	gap.field in {"nodeSelector", "tolerations"}
	gap.controller in {"job", "pod"}
	value.pods.replicated.taking == value.pods.replicated.all
}

# A selector and the tolerations for the same nodes go together. A DaemonSet may tolerate them without selecting them.
_should_reach(gap, value) if {
	gap.takes == []
	some sibling in value.siblings
	[gap.field, sibling] in _pairs(gap.controller)
}

_pairs(controller) := {["tolerations", "nodeSelector"]} if {
	controller == "daemon"
} else := {["tolerations", "nodeSelector"], ["nodeSelector", "tolerations"]}

# A value at the top of a chart often belongs to its main component, unless the others fall back to it.
_is_meant_for_all(gap, _) if gap.takes == []

_is_meant_for_all(_, value) if value.breadth == "global"

_is_meant_for_all(gap, value) if _sum(gap, value.pods, "asFallback") * 2 > _sum(gap, value.pods, "taking")

# A server that selects nodes of its own is set apart on purpose, unless most of the others say otherwise.
_goes_its_own_way(gap, value) if {
	value.breadth != "global"
	_is_even_split(gap, value.pods)
	some key in gap.selects
	not regex.match(`kubernetes\.io/(os|arch)$`, key)
}

_is_usual(gap, pods) if _sum(gap, pods, "taking") * 2 >= max([_sum(gap, pods, "all"), 1])

# Half is enough for a Job to follow, but not to hold a server against.
_is_even_split(gap, pods) if {
	gap.controller == "replicated"
	_sum(gap, pods, "taking") * 2 == _sum(gap, pods, "all")
}

# Counts the pods that this one is held against, itself included.
_sum(gap, pods, what) := sum([counts[what] | some controller, counts in pods; _is_peer(gap, controller)])

_is_peer(gap, controller) if {
	gap.field != "topologySpreadConstraints"
	[controller, gap.controller] == ["daemon", "daemon"]
}

_is_peer(gap, controller) if {
	gap.field != "topologySpreadConstraints"
	not "daemon" in [controller, gap.controller]
}

_is_peer(gap, "replicated") if gap.field == "topologySpreadConstraints"

_others(pods) := "another pod of the chart" if {
	_taking(pods) == 1
} else := $"{_taking(pods)} other pods of the chart"

_taking(pods) := sum([counts.taking | some counts in pods])
