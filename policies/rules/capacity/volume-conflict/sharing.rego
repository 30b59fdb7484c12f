package archlint.rules.capacity.volume_conflict

import data.archlint.lib.labels
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.report
import data.archlint.lib.topology
import data.archlint.lib.volumes
import data.archlint.lib.words

findings contains finding if {
	_has_several_pods
	placement.schedules
	not volumes.starved
	some claim in volumes.exclusive
	finding := report.finding(object.union(_among_own_pods(claim.mode), {
		"message": $"The pods of {words.subject} share the {claim.mode} claim {claim.name}, {_harm(claim.mode)}",
		"path": claim.path,
		"key": $"replicas/{claim.name}",
		"label": _labels[claim.mode],
		"advice": "Run one pod, give each its own claim with a StatefulSet's volumeClaimTemplates, or use ReadWriteMany.",
	}))
}

_has_several_pods if input.workload.replicas > 1

_has_several_pods if {
	pod.is_daemon
	placement.may_spread
}

_among_own_pods("ReadWriteOnce") := {"level": "warning"} if placement.may_spread

_among_own_pods("ReadWriteOncePod") := {"fit": 1} if input.workload.controller != "job"

# Each workload is held against one that holds the claim for good, which keeps a claim with many users linear.
release_findings contains finding if {
	some [_, name, mode], users in _users
	holder := input.workloads[min({i | some i, _ in users; input.workloads[i].volumes.lasting})]
	some i, path in users
	workload := input.workloads[i]
	workload != holder
	_compete(workload, holder, mode)
	finding := report.finding({
		"message": concat("", [
			$"{workload.kind} {workload.name} shares the {mode} claim {name} ",
			$"with {holder.kind} {holder.name}, {_harm(mode)}",
		]),
		"object": report.reference(workload),
		"path": path,
		"key": $"shared/{name}",
		"level": _level(workload, mode),
		"label": _labels[mode],
		"advice": _sharing_advice[mode],
	})
}

_users[[workload.namespace, claim.name, claim.mode]][i] := claim.path if {
	some i, workload in input.workloads
	some claim in workload.volumes.claims
	claim == [each | some each in workload.volumes.claims; each.name == claim.name][0]
	not workload.placement.verdict in {"rejected", "unschedulable"}
}

_compete(_, _, "ReadWriteOncePod")

_compete(a, b, "ReadWriteOnce") if not _together(a, b)

_together(a, b) if a.volumes.host == b.volumes.host

_together(a, b) if _follows(a, b)

_together(a, b) if _follows(b, a)

_together(a, b) if {
	count(_host_terms(a)) > 0
	count(_host_terms(b)) > 0
	some leader in input.workloads
	_follows(a, leader)
	_follows(b, leader)
}

# The pod that both follow may be of another release.
_together(a, b) if {
	some own in _host_terms(a)
	some other in _host_terms(b)
	own.labelSelector == other.labelSelector
}

_follows(workload, leader) if {
	some term in _host_terms(workload)
	requirements := labels.selector(term.labelSelector)
	labels.match([each | some each in requirements; not each.key in topology.added_keys], leader.labels)
}

_host_terms(workload) := [term | some term in workload.affinities; term.topologyKey == labels.hostname]

# A Job that is created with the release may be first to the claim, and end.
_level(workload, mode) := null if {
	mode == "ReadWriteOncePod"
	[workload.kind, object.get(workload, "hook", null)] != ["Job", null]
} else := "warning"

_harm("ReadWriteOnce") := $"so a pod that lands on another node of {data.profile.name} never starts"

_harm("ReadWriteOncePod") := $"so all pods but one stay Pending on {data.profile.name}"

_labels := {"ReadWriteOnce": "one node at a time can mount it", "ReadWriteOncePod": "one pod at a time can mount it"}

_sharing_advice := {
	"ReadWriteOnce": $"Keep them together by required pod affinity on {labels.hostname}, or use a ReadWriteMany claim.",
	"ReadWriteOncePod": "Give each a claim of its own, or use a ReadWriteMany claim.",
}
