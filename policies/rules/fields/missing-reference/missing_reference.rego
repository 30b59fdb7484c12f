# METADATA
# title: A pod needs an object that the release creates too late
# description: |
#   The pod names a ServiceAccount, ConfigMap, Secret or claim that the release creates, but not in time, given Helm's
#   order: pre-install hooks, ordinary objects, then post-install hooks, with the hooks of one event sorted by weight
#   and name. A hook with the policy `hook-succeeded` is gone after its event. Under Argo CD, its phases and sync waves
#   give the order.
#
#   A name that the release does not create may exist already, and is no finding. Nor is an `optional` reference, or a
#   volume that no container mounts. A late pull secret is a warning, since the image may be public. So is a
#   pre-install hook that is given the address of a Service which its release makes later.
# custom:
#   level: error
#   advice: Create the object as a hook with a lower weight, or run the pod later.
package archlint.rules.fields.missing_reference

import data.archlint.lib.order
import data.archlint.lib.placement
import data.archlint.lib.remedies
import data.archlint.lib.report
import data.archlint.lib.words

findings contains finding if {
	not placement.idle
	some [kind, name], references in _references
	versions := [object.union(timing, {"name": name}) | some timing in _timings(kind, name)]
	runs := [run | some run in order.runs; not _served(versions, run)]
	count(runs) > 0
	reference := min({[count([1 | each.pulls]), each.path, each] | some each in references})[2]
	finding := report.finding(object.union(_effect(kind, reference, versions, runs), {
		"path": reference.path,
		"key": $"{kind}/{name}",
		"label": "is not there in time",
		"details": sort({order.why_absent(made, kind, runs[0]) | some made in versions}),
		"advice": _advice(kind, versions, runs),
		"remedies": array.concat(_heavier(versions, runs), _after_the_release(versions, runs)),
	}))
}

_timings(kind, name) := data.release.timings[concat("/", [kind, input.namespace, name])]

_served(versions, run) if {
	some made in versions
	order.exists_at(made, run)
}

# Nothing waits for these pods, and they start once the object has come.
_served(versions, run) if {
	_arrives(versions, run)
	not order.awaited
	input.hook
}

_served(versions, run) if {
	_arrives(versions, run)
	not order.awaited
	input.workload.controller == "job"
}

_arrives(versions, run) if {
	some made in versions
	order.follows(made, run)
}

_effect(kind, reference, versions, runs) := {
	"message": $"{_on_profile("cannot pull a private image")}: {absent}",
	"level": "warning",
} if {
	reference.pulls
	absent := _absent(kind, versions)
} else := {
	"message": $"{_on_profile("holds up an install with --wait")}: {_absent(kind, versions)}",
	"level": "warning",
} if {
	runs == ["release"]
	_arrives(versions, "release")
	[kind, input.workload.controller] != ["ServiceAccount", "pod"]
} else := object.union(effect, {"message": $"{start}{words.consequence_at(runs)}: {_absent(kind, versions)}"}) if {
	[outcome, effect] := _outcome_of(kind)
	start := _on_profile(outcome)
}

_outcomes := {
	"ServiceAccount": ["gets no pod", {"rejects": true}],
	"PersistentVolumeClaim": ["stays Pending", {"fit": 0}],
}

_outcome_of(kind) := object.get(_outcomes, kind, ["cannot start", {"stops": true}])

_on_profile(outcome) := $"{words.subject} {outcome} on {data.profile.name}"

_absent(kind, versions) := $"{kind} {versions[0].name} does not exist at that point"

_advice(kind, versions, runs) := $"Move the {kind} to the same sync wave, or an earlier one." if {
	some made in versions
	order.in_later_wave(made)
} else := $"Make the {kind} an ordinary object, or a pre-install hook with no hook-succeeded policy." if {
	runs == ["release"]
} else := $"Make the {kind} a hook of the same phase, in the same sync wave or an earlier one." if {
	_is_argos_own
} else := $"Create the {kind} in a {words.list(runs)} hook with a lower helm.sh/hook-weight, or run this hook later."

_is_argos_own if {
	input.hook.argo
	some key in ["argocd.argoproj.io/hook", "argocd.argoproj.io/sync-wave"]
	input.object.metadata.annotations[key]
}

# Argo CD reads none of Helm's annotations beside its own.
_annotate(key, value) := remedies.set_field(["metadata", "annotations", key], value) if not _is_argos_own

_heavier(versions, runs) := [_reordering(_annotate("helm.sh/hook-weight", $"{weight}"), weight) |
	some made in versions
	every run in runs {
		run in made.hook.events
	}
	weight := made.hook.weight + 1
]

# The author may mean another hook's pod to run after this one.
_reordering(remedy, weight) := remedies.unsafe(remedy) if {
	some turn in _later_turns
	turn < [weight, order.own_turn[1]]
} else := remedy

_later_turns contains turn if {
	some other in data.release.hookPods
	some event in other.hook.events
	event in input.hook.events
	turn := order.turn(other.hook, other.name)
	turn > order.own_turn
}

_after_the_release(versions, runs) := [remedies.unsafe(_annotate("helm.sh/hook", concat(",", events))) |
	runs == ["pre-install"]
	_arrives(versions, "pre-install")
	others := [event | some event in input.hook.events; not event in _before_or_at_install]
	events := array.concat(["post-install"], others)
]

default _before_or_at_install := {"pre-install", "post-install"}

_before_or_at_install := {"pre-install", "pre-upgrade", "post-install"} if input.hook.argo
