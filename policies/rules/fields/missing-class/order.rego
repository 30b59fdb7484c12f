package archlint.rules.fields.missing_class

import data.archlint.lib.order

_created_in_time(use) if {
	class := _created(use)
	count(_failing_runs(use, class)) == 0
}

_created(use) := object.union(data.release[use.list][use.name], {"name": use.name})

_failing_runs(use, class) := [run | some run in order.runs; not _in_time(use, class, run)]

_in_time(use, class, run) if {
	order.exists_at(class, run)
	not _installed_after_pods(use, class, run)
}

_in_time(use, class, run) if {
	order.follows(class, run)
	not _waits_in_vain(use)
}

# A bare Pod is tried once, and Helm waits for a hook's Job. Anything else gets its pods when the class arrives.
_waits_in_vain(_) if order.awaited

_waits_in_vain(use) if {
	input.workload.controller == "pod"
	use.kind != "StorageClass"
}

_installed_after_pods(use, class, "release") if {
	data.release.helm
	[use.kind, input.workload.controller] == ["RuntimeClass", "pod"]
	not class.hook
	not class.outside
}

_too_late(use, class) := {
	"problem": "is not there in time",
	"details": [_when(use, class)],
	"advice": _earlier(use.kind, class),
}

_earlier(kind, class) := $"Move the {kind} to the same sync wave, or an earlier one." if order.in_later_wave(class)

else := $"Make the {kind} a pre-install hook with a lower helm.sh/hook-weight, and no hook-succeeded policy."

_when(use, class) := "Helm creates a RuntimeClass after Pods, and nothing retries a bare Pod" if {
	_installed_after_pods(use, class, order.runs[0])
} else := order.why_absent(class, use.kind, _failing_runs(use, class)[0])
