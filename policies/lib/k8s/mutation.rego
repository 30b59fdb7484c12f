# METADATA
# description: What the platform adds to a pod before the scheduler sees it.
package archlint.lib.mutation

import data.archlint.lib.admission
import data.archlint.lib.fields
import data.archlint.lib.limit_ranges
import data.archlint.lib.nodes
import data.archlint.lib.quantity
import data.archlint.lib.resources
import data.archlint.lib.selection

# METADATA
# description: The spec with the platform's requests, limits and tolerations. Additions follow what was rendered.
apply(spec) := _with_tolerations(_with_requests(spec))

# METADATA
# description: Holds when the platform lowers a regular container's request for this resource to its limit.
lowers_to_limit(name) if name in _policy(input.workload.pod.spec).lowerToLimit

# METADATA
# description: Holds for a pod with required pod anti-affinity.
keeps_apart(spec) if {
	count(fields.list(spec, ["affinity", "podAntiAffinity", "requiredDuringSchedulingIgnoredDuringExecution"])) > 0
}

# METADATA
# description: The workload's admitted spec. Its limits are as rendered if the profile does not say which ones are set.
without_assumed_limits(spec) := object.union(spec, {"containers": containers}) if {
	rendered := input.workload.pod.spec
	count(object.keys(_policy(rendered)) & {"limitFromDefault", "limitFromRequest"}) == 0
	containers := [_with_limits_of(own, rendered.containers[i]) | some i, own in spec.containers]
} else := spec

_with_limits_of(container, rendered) := object.union(unlimited, json.filter(rendered, ["resources/limits"])) if {
	unlimited := json.remove(container, ["resources/limits"])
} else := container

_with_tolerations(spec) := object.union(spec, {"tolerations": tolerations}) if {
	added := array.concat(_for_selection(spec), _for_extended_resources(spec))
	count(added) > 0
	tolerations := array.concat(fields.list(spec, "tolerations"), added)
} else := spec

_for_selection(spec) := [object.union(entry.tolerate, {"operator": "Equal"}) |
	some entry in data.profile.mutation.tolerations
	_asks_for(spec, entry.whenSelecting)
]

# A list that other nodes would satisfy too is not known to count as asking.
_asks_for(spec, wanted) if {
	some term in selection.terms(spec)
	every key, value in wanted {
		some requirement in term
		[requirement.key, requirement.operator] == [key, "In"]
		value in requirement.values
		count({node | some node in nodes.kinds; node.labels[key] in requirement.values; node.labels[key] != value}) == 0
	}
}

_for_extended_resources(spec) := [{"key": name, "operator": "Exists", "effect": "NoSchedule"} |
	data.profile.mutation.extendedResourceTolerations
	some container in fields.containers(spec)
	some kind in ["requests", "limits"]
	some name, _ in fields.map(container.value, ["resources", kind])
	resources.is_extended(name)
]

_policy(spec) := entries[0] if {
	entries := [entry |
		some entry in data.profile.mutation.requests
		input.object.kind in object.get(entry, "kinds", [input.object.kind])
		_selection_matches(entry, spec)
		_affinity_matches(entry, spec)
	]
	not admission.excluded
}

_selection_matches(entry, _) if not entry.whenSelecting

_selection_matches(entry, spec) if selection.demands(spec, entry.whenSelecting)

_affinity_matches(entry, _) if not entry.withAntiAffinity

_affinity_matches(entry, spec) if {
	entry.withAntiAffinity
	keeps_apart(spec)
}

_with_requests(spec) := _with_init_requests(object.union(spec, {"containers": containers}), policy) if {
	policy := _policy(spec)
	containers := [_sized(container, policy) | some container in fields.list(spec, "containers")]
} else := spec

_sized(container, policy) := _given(container, requests, limits) if {
	is_object(container)
	names := union({
		object.keys(fields.map(policy, "default")),
		object.keys(fields.map(policy, "minimum")),
		{name | some name in policy.lowerToLimit},
	})
	requests := {name: _raised(_request(container, name, policy), name, policy) | some name in names}
	limits := {name: _raised(_limit(container, name, policy), name, policy) | some name in names}
} else := container

_given(container, requests, limits) := object.union(container, {"resources": {kind: amounts |
	some kind, amounts in {"requests": requests, "limits": limits}
	count(amounts) > 0
}})

_raised(amount, name, policy) := policy.minimum[name] if {
	quantity.compare(amount, policy.minimum[name]) < 0
} else := amount

_request(container, name, policy) := container.resources.limits[name] if {
	name in policy.lowerToLimit
	quantity.compare(container.resources.requests[name], container.resources.limits[name]) > 0
} else := amount if {
	amount := _stated(container, "requests", name)
} else := amount if {
	amount := _stated(container, "limits", name)
} else := _default(name, policy)

# Where the profile does not say which limits are set, any may be, and none is then lower than its request.
_limit(container, name, policy) := amount if {
	amount := _stated(container, "limits", name)
} else := amount if {
	name in object.get(policy, "limitFromRequest", object.keys(fields.map(policy, "default")))
	amount := _stated(container, "requests", name)
} else := _default(name, policy) if {
	not _stated(container, "requests", name)
	name in object.get(policy, "limitFromDefault", [name])
}

_stated(container, kind, name) := amount if {
	amount := container.resources[kind][name]
	amount != null
}

# A pod meets its LimitRange before the platform's webhook, but a controller's template does not.
_default(name, policy) := policy["default"][name] if {
	admission.templated
} else := policy["default"][name] if {
	not limit_ranges.sure_defaults.requests[name]
}

_with_init_requests(spec, policy) := object.union(spec, {"initContainers": inits}) if {
	count(policy.sumForInitContainers) > 0
	is_array(spec.initContainers)
	inits := [_sized_init(init, spec, policy) | some init in spec.initContainers]
} else := spec

# A sidecar runs beside the containers, so it is taken to be sized as they are. The others are sized as the pod is made.
_sized_init(init, _, policy) := _sized(init, policy) if init.restartPolicy == "Always"

_sized_init(init, spec, policy) := _given(init, requests, {}) if {
	is_object(init)
	not init.restartPolicy == "Always"
	requests := {name: quantity.text(min(amounts)) |
		some name in policy.sumForInitContainers
		_requests_none(init, name)
		total := sum([resources.request(container, name) | some container in spec.containers])
		total > 0
		amounts := {total} | {limit | limit := resources.stated(init, "limits", name)}
	}
}

_sized_init(init, _, _) := init if not is_object(init)

_requests_none(init, name) if resources.request(init, name) == 0

_requests_none(init, name) if {
	not resources.request(init, name)
	not limit_ranges.sure_defaults.requests[name]
}
