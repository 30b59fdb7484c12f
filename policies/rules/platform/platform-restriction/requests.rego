package archlint.rules.platform.platform_restriction

import data.archlint.lib.fields
import data.archlint.lib.mutation
import data.archlint.lib.pod
import data.archlint.lib.quantity
import data.archlint.lib.remedies
import data.archlint.lib.resources
import data.archlint.lib.selection
import data.archlint.lib.words

refusals contains refusal if {
	input.workload
	count(data.profile.admission) > 0
	some refusal in _request_refusals
}

_request_refusals contains refusal if {
	settings := data.profile.admission.maximumRequests
	some name, most in _amounts(settings)
	_requested(name) > quantity.milli(most)
	refusal := {
		"by": "maximumRequests",
		"key": $"maximum:{name}",
		"reason": $"it requests {quantity.text(_requested(name))} of {name}, and the most for {_such(settings)} is {most}",
		"path": _request_path(name),
		"advice": _request_less(settings),
	}
}

_request_refusals contains refusal if {
	settings := data.profile.admission.missingRequests
	input.object.kind in object.get(settings, "kinds", [input.object.kind])
	not input.workload.partial
	lacking := {[i, name] |
		some i, container in fields.list(pod.spec, "containers")
		some name in settings.resources
		not _requests(container, name)
	}
	[first, _] := min(lacking)
	container := fields.text(pod.spec.containers[first], "name")
	refusal := {
		"by": "missingRequests",
		"key": "requests",
		"reason": $"its container {container} requests no {words.either({pair[1] | some pair in lacking; pair[0] == first})}",
		"path": pod.path_to(["containers", first, "resources"]),
		"advice": $"Give each container a request for {words.list(settings.resources)}.",
	}
}

_request_refusals contains refusal if {
	data.profile.admission.antiAffinityMinimum
	mutation.keeps_apart(input.workload.pod.spec)
	not input.workload.partial
	not _sized_as_a_whole
	settings := data.profile.admission.antiAffinityMinimum
	least := _amounts(settings)
	short := [name | some name in sort(object.keys(least)); _requested(name) < quantity.milli(least[name])]
	needed := words.list([$"{least[name]} of {name}" | some name in short])
	refusal := {
		"by": "antiAffinityMinimum",
		"key": "anti-affinity",
		"reason": $"{_such(settings)} with required pod anti-affinity must request at least {needed}",
		"details": [$"It requests {quantity.text(_requested(name))} of {name}." | some name in short],
		"path": _request_path(short[0]),
		"advice": "Raise the requests, or spread the pods with topologySpreadConstraints.",
	}
}

_request_refusals contains refusal if {
	settings := data.profile.admission.accelerators
	not _selects_any(settings.selectors)
	some name in settings.resources
	_requested(name) > 0
	refusal := {
		"by": "accelerators",
		"key": $"accelerator:{name}",
		"reason": $"it requests {name} and selects no kind of accelerator",
		"path": _request_path(name),
		"advice": $"Select nodes by {words.either(settings.selectors)}.",
	}
}

_request_refusals contains refusal if {
	not input.workload.partial
	some name in data.profile.admission.accelerators.resources
	some i, toleration in input.workload.pod.spec.tolerations
	[toleration.key, toleration.operator] == [name, "Exists"]
	count({entry | some entry in pod.containers; resources.request(entry.container, name) > 0}) == 0
	path := pod.path_to(["tolerations", i])
	refusal := {
		"by": "accelerators",
		"key": $"toleration:{name}",
		"reason": $"it tolerates {name} and requests none",
		"path": path,
		"advice": "Remove the toleration.",
		"remedies": [remedies.remove_field(path)],
	}
}

_requests(container, name) if resources.request(container, name) > 0

_amounts(settings) := entry.resources if {
	entry := _selected(settings)
} else := settings.resources if {
	not _selects_any(fields.list(settings, "unlessSelecting"))
}

_selected(settings) := [entry |
	some entry in settings.bySelection
	selection.demands(input.workload.pod.spec, entry.whenSelecting)
][0]

_such(settings) := "a pod on such nodes" if {
	_selected(settings)
} else := "a pod"

_requested(name) := resources.total(pod.spec, "requests", name)

_request_path(name) := pod.path_to(keys) if {
	keys := resources.largest_path(input.workload.pod.spec, name)
} else := pod.path_to(["containers"])

_sized_as_a_whole if count(fields.map(input.workload.pod.spec, "resources")) > 0

_request_less(settings) := "Request less, or select another kind of node." if {
	_selected(settings)
} else := $"Request less, or select nodes by {words.either(settings.unlessSelecting)}." if {
	count(settings.unlessSelecting) > 0
} else := "Request less."
