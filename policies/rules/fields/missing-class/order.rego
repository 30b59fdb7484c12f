package archlint.rules.fields.missing_class

import data.archlint.lib.words

# When Helm creates an object: pre-install hooks, ordinary objects, post-install hooks, then any other hook.
_stage(owner) := 1 if {
	not owner.hook
} else := min({object.get({"pre-install": 0, "post-install": 2}, event, 3) | some event in owner.hook.events})

_own_stage := _stage(input)

# Hooks of one event run by weight, then by name.
_own_turn := [input.hook.weight, object.get(input.object, ["metadata", "name"], "")]

# A bare Pod is tried once, and Helm waits for a hook's Job. Anything else gets its pods when the class arrives.
_needs_it_at_once if input.workload.controller == "pod"

_needs_it_at_once if {
	input.hook
	input.object.kind == "Job"
}

_created_in_time(use) if _in_time(use, data.release[use.list][use.name])

_in_time(_, class) if {
	not class.transient
	_stage(class) < _own_stage
}

_in_time(use, class) if {
	not class.transient
	_stage(class) < 3
	not _waits_in_vain(use)
}

_in_time(use, class) if {
	[_stage(class), _own_stage] == [1, 1]
	not _installed_after_pods(use)
}

_in_time(use, class) if {
	_stage(class) <= _own_stage
	_shares_event(class)
	[class.hook.weight, use.name] <= _own_turn
}

# The order of upgrades, rollbacks and tests is the user's.
_in_time(_, class) if {
	[_stage(class), _own_stage] == [3, 3]
	not _shares_event(class)
}

_shares_event(class) if {
	some event in class.hook.events
	event in input.hook.events
}

_waits_in_vain(use) if {
	_needs_it_at_once
	use.kind != "StorageClass"
}

_waits_in_vain(_) if {
	_needs_it_at_once
	input.hook
}

_installed_after_pods(use) if {
	data.release.helm
	use.kind == "RuntimeClass"
}

_too_late(use, class) := {"problem": "is not there in time", "details": [_when(use, class)], "advice": advice} if {
	advice := $"Make the {use.kind} a pre-install hook with a lower helm.sh/hook-weight, and no hook-succeeded policy."
}

_when(use, class) := $"Helm creates this chart's {use.kind} after its pre-install hooks" if {
	not class.hook
	input.hook
} else := "Helm creates a RuntimeClass after Pods, and nothing retries a bare Pod" if {
	not class.hook
} else := $"the {use.kind} is a hook that Helm deletes again before this runs" if {
	class.transient
	_stage(class) < _own_stage
} else := $"the {use.kind} is a {words.list(class.hook.events)} hook of weight {class.hook.weight}, which comes later"
