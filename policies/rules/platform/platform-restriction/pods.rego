package archlint.rules.platform.platform_restriction

import data.archlint.lib.fields
import data.archlint.lib.pod
import data.archlint.lib.remedies
import data.archlint.lib.selection

refusals contains refusal if {
	input.workload
	count(data.profile.admission) > 0
	some refusal in _pod_refusals
}

_pod_refusals contains refusal if {
	data.profile.admission.latestTags
	some entry in pod.containers
	image := entry.container.image
	fault := _floating(image)
	refusal := {
		"by": "latestTags",
		"key": $"latest:{fields.text(entry.container, "name")}",
		"reason": $"the image {image} {fault}",
		"path": array.concat(entry.path, ["image"]),
		"label": "no fixed version",
		"piece": "tag",
		"advice": "Name a version or a digest.",
	}
}

_pod_refusals contains refusal if {
	data.profile.admission.customSchedulers
	name := fields.text(input.workload.pod.spec, "schedulerName")
	not name in {"", "default-scheduler"}
	path := pod.path_to(["schedulerName"])
	refusal := {
		"by": "customSchedulers",
		"key": "scheduler",
		"reason": $"it names the custom scheduler {name}",
		"path": path,
		"advice": "Remove schedulerName.",
		"remedies": [remedies.unsafe(remedies.remove_field(path))],
	}
}

_pod_refusals contains refusal if {
	settings := data.profile.admission.nodeSelectors
	some key, paths in _selected_keys
	refusal := object.union(_selector_objection(settings, key), {
		"by": "nodeSelectors",
		"key": $"selector:{key}",
		"reason": $"it selects nodes by {key}",
		"path": pod.path_to(min(paths)),
		"label": "a key that the platform does not offer",
	})
}

_pod_refusals contains refusal if {
	some type in data.profile.admission.volumeTypes.names
	some i, volume in input.workload.pod.spec.volumes
	is_object(volume[type])
	refusal := {
		"by": "volumeTypes",
		"key": $"volume:{fields.text(volume, "name")}",
		"reason": $"its volume {fields.text(volume, "name")} is of the type {type}",
		"path": pod.path_to(["volumes", i, type]),
		"advice": "Use another type of volume.",
	}
}

# Istio's webhook replaces the image "auto".
_floating(image) := "has no tag, which means latest" if {
	name := array.reverse(split(image, "/"))[0]
	name != ""
	not contains(name, ":")
	not contains(image, "@")
	image != "auto"
}

_floating(image) := "is tagged latest" if endswith(image, ":latest")

# Keys as the pod spells them, each with its places in the spec.
_selected_keys[key] contains path if {
	some key, _ in fields.map(input.workload.pod.spec, "nodeSelector")
	path := ["nodeSelector", key]
}

_selected_keys[expression.key] contains path if {
	terms := array.concat(selection.required_path, ["nodeSelectorTerms"])
	some i, term in fields.list(input.workload.pod.spec, terms)
	some j, expression in term.matchExpressions
	is_string(expression.key)
	path := array.concat(terms, [i, "matchExpressions", j])
}

_selects_any(keys) if {
	some key in keys
	_selected_keys[key]
}

_selector_objection(settings, key) := {"advice": advice, "unsure": _tolerates(key)} if {
	key in settings.keys
	advice := object.get(_stable_twins, key, "Remove this constraint.")
} else := {"unsure": true, "advice": "Remove this constraint, or select by a label that the platform sets."} if {
	known := settings.knownKeys
	not key in known
	not _tolerates(key)
}

_stable_twins := {
	"beta.kubernetes.io/arch": "Select by kubernetes.io/arch.",
	"beta.kubernetes.io/os": "Select by kubernetes.io/os.",
}

# A selector with a toleration of the same key asks for nodes of the workload's own, which platforms allow.
default _tolerates(_) := false

_tolerates(key) if {
	some toleration in input.workload.pod.spec.tolerations
	toleration.key == key
}
