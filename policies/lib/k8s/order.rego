# METADATA
# description: |
#   The order in which Helm creates objects. A `run` is a hook's event, or "release" for the ordinary objects. `made`
#   is an entry of `data.release` with its `hook`, if it is one, and `name`.
package archlint.lib.order

import data.archlint.lib.fields
import data.archlint.lib.quantity

# METADATA
# description: The runs in which the object is created, the earliest first.
runs := [run | some run in _all_runs; run in _runs_of(input); not _past(run)]

# METADATA
# description: Of those, the ones in which the release's long-running pods exist.
beside_the_release := [run | some run in runs; not run in {"pre-install", "post-delete"}]

# METADATA
# description: Holds for a hook that Helm waits for, so that nothing is created until its pod has ended.
awaited if {
	input.hook
	[input.object.apiVersion, input.object.kind] in {["v1", "Pod"], ["batch/v1", "Job"]}
}

# METADATA
# description: Hooks of one event run by weight, and then by name.
turn(hook, name) := [hook.weight, name]

own_turn := turn(input.hook, fields.text(input.object, ["metadata", "name"]))

# METADATA
# scope: document
# description: Holds when `made` exists by the time that the object is created in this run.
exists_at(made, _) if made.outside

exists_at(made, run) if {
	not made.transient
	some earlier in _runs_of(made)
	earlier in _before(run)
}

exists_at(made, "post-delete") if {
	not made.hook
	made.kept
}

# Among ordinary objects, and hooks of one weight and name, the kinds that hold pods come last.
exists_at(made, "release") if {
	not made.hook
	not in_later_wave(made)
}

exists_at(made, run) if {
	run in made.hook.events
	turn(made.hook, made.name) <= own_turn
}

exists_at(made, run) if {
	input.hook.argo
	run in made.hook.events
	made.hook.weight == input.hook.weight
}

# METADATA
# description: Holds when `made` is there for good once the operation that this run belongs to has ended.
follows(made, run) if {
	not made.transient
	not _holds_up(made)
	some later in _runs_of(made)
	later in _rest[run]
}

# METADATA
# description: Holds when Argo CD applies `made` only once the object, in its earlier wave, is healthy.
in_later_wave(made) if {
	_holds_up(made)
	not made.hook
	made.wave > _own_wave
}

# Argo CD goes on to the next wave or phase when these are healthy, which takes running pods.
_holds_up(made) if {
	is_number(made.wave)
	not input.hook
	input.object.kind in {"Pod", "Job", "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Rollout"}
	not _is_healthy_at_once
}

_is_healthy_at_once if [input.object.kind, input.object.spec.updateStrategy.type] == ["DaemonSet", "OnDelete"]

_is_healthy_at_once if input.object.spec.paused == true

default _own_wave := 0

_own_wave := quantity.integer(fields.text(input.object, ["metadata", "annotations", "argocd.argoproj.io/sync-wave"]))

# METADATA
# description: Why `made`, which is of this kind, does not exist in the run.
why_absent(made, kind, run) := why if {
	why := _why_absent_under_argo(made, kind, run)
} else := $"Helm deletes this chart's {kind} before its post-delete hooks" if {
	not made.hook
	run == "post-delete"
} else := $"Helm creates this chart's {kind} after its pre-install hooks" if {
	not made.hook
} else := $"the {kind} is a hook that Helm deletes again before this runs" if {
	exists_at(object.remove(made, ["transient"]), run)
} else := $"the {kind} is a hook of the same weight, and Helm runs those in the order of their names" if {
	run in made.hook.events
	made.hook.weight == input.hook.weight
} else := $"the {kind} is a {concat(" and ", made.hook.events)} hook of weight {made.hook.weight}, which comes later"

_why_absent_under_argo(made, kind, run) := $"Argo CD creates the {kind} after its PreSync hooks" if {
	input.hook.argo
	not made.hook
	run == "pre-install"
} else := $"the {kind} is in sync wave {made.wave}, and Argo CD first waits for wave {_own_wave} to be healthy" if {
	in_later_wave(made)
}

_all_runs := [
	"pre-install", "release", "post-install", "pre-upgrade", "post-upgrade",
	"pre-rollback", "post-rollback", "test", "pre-delete", "post-delete",
]

_install := {"pre-install", "release", "post-install"}

_runs_of(made) := object.get(made, ["hook", "events"], ["release"])

_past(run) if {
	data.release.upgrade
	run in {"pre-install", "post-install"}
}

# In which order upgrades, rollbacks and tests come is up to the user, so any of them may have come before.
_before(run) := _every_run - {run, "release"} if {
	run == "post-delete"
} else := _before_others(run)

_before_others(run) := _every_run if {
	# The install rendered other objects than these.
	data.release.upgrade
} else := _in_an_install(run)

_in_an_install(run) := object.get(_earlier, run, _every_run - {run, "pre-delete", "post-delete"})

_every_run contains run if some run in _all_runs

_earlier := {
	"pre-install": set(),
	"release": {"pre-install"},
	"post-install": {"pre-install", "release"},
	"pre-upgrade": _install,
	"post-upgrade": _install | {"pre-upgrade"},
}

_rest := object.union({run: {run} | some run in _all_runs}, {
	"pre-install": _install,
	"release": {"post-install"},
	"pre-upgrade": {"pre-upgrade", "post-upgrade"},
})
