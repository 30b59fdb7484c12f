package archlint.rules.capacity.quota_refusal

import data.archlint.lib.fields
import data.archlint.lib.pod
import data.archlint.lib.quantity
import data.archlint.lib.quotas
import data.archlint.lib.remedies
import data.archlint.lib.resources
import data.archlint.lib.usage
import data.archlint.lib.words

_unstated(present) := {objection |
	spec := quotas.judged_spec(present.ranges)
	not resources.has_pod_level(spec)
	counted := {[quota.title, kind, name] |
		some quota in present.quotas
		quotas.counts(quota, spec)
		some resource, _ in fields.map(quota, "hard")
		[kind, name] := usage.compute(resource)
		name in {"cpu", "memory"}
	}
	some container in _containers(spec)
	lacking := {[title, kind, name] |
		some [title, kind, name] in counted
		not resources.stated(container.value, kind, name)
	}
	count(lacking) > 0
	amounts := {[kind, name] | some [_, kind, name] in lacking}
	listed := words.list({$"{kind}.{name}" | some [kind, name] in amounts})
	path := pod.path_to(array.concat(container.keys, ["resources"]))
	objection := {
		"outcome": _pod_refused,
		"reason": $"{container.title} must state {listed} under {words.list({title | some [title, _, _] in lacking})}",
		"resources": [],
		"key": $"unstated/{container.title}",
		"path": path,
		"label": $"no {listed}",
		"advice": "State these in its resources, or give the namespace a LimitRange with defaults.",
		"remedies": [_stating_all(container, amounts, path)],
	}
}

# A limit that nothing in the pod suggests is a guess, and too low a one kills the container.
_stating_all(container, amounts, path) := _guessed(remedies.set_field(path, completed), guesses) if {
	rendered := object.get(input.workload.pod.spec, container.keys, {})
	added := {kind: {name: _proposed(container, kind, name) | some [own, name] in amounts; own == kind} |
		some [kind, _] in amounts
	}
	completed := object.union(fields.map(rendered, "resources"), added)
	guesses := [name | some ["limits", name] in amounts; not _suggested(container, "limits", name)]
}

_guessed(remedy, guesses) := remedy if count(guesses) == 0

else := remedies.unsafe(remedy)

_proposed(container, kind, name) := quantity.text(_suggested(container, kind, name)) if {
	_suggested(container, kind, name)
} else := {"requests": {"cpu": "100m", "memory": "128Mi"}, "limits": {"cpu": "500m", "memory": "512Mi"}}[kind][name]

# An init container that is no larger than a regular one adds nothing to the pod's size.
_suggested(container, kind, name) := max(amounts) if {
	container.init
	not container.value.restartPolicy
	regular := {resources.stated(other, kind, name) | some other in input.workload.pod.spec.containers}
	count(regular) > 0
	amounts := regular | {own | own := resources.request(container.value, name)}
} else := resources.request(container.value, name)
