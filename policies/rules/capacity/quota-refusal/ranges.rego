package archlint.rules.capacity.quota_refusal

import data.archlint.lib.fields
import data.archlint.lib.pod
import data.archlint.lib.quantity
import data.archlint.lib.quotas
import data.archlint.lib.remedies
import data.archlint.lib.resources
import data.archlint.lib.volumes

_by_ranges(ranges) := (_above_default(ranges) | _out_of_bounds(ranges)) | _claims_out_of_bounds(ranges)

_above_default(ranges) := {objection |
	some container in _containers(quotas.judged_spec(ranges))
	some name, _ in container.value.resources.limits
	not resources.stated(object.get(pod.submitted, container.keys, {}), "limits", name)
	request := resources.stated(container.value, "requests", name)
	limit := resources.stated(container.value, "limits", name)
	request > limit
	source := [range.title | some range in ranges; _gives_limit(range, name)][0]
	path := pod.path_to(array.concat(container.keys, ["resources"]))
	objection := {
		"outcome": _pod_refused,
		"reason": concat("", [
			$"{container.title} requests {quantity.text(request)} {name}, ",
			$"above the default limit of {quantity.text(limit)} that {source} gives it",
		]),
		"resources": [name],
		"key": $"default/{container.title}/{name}",
		"path": array.concat(path, ["requests", name]),
		"label": $"above the default limit of {quantity.text(limit)}",
		"advice": $"State limits.{name}, or lower the request.",
		"remedies": [remedies.set_field(array.concat(path, ["limits", name]), quantity.text(request))],
	}
}

_gives_limit(range, name) if {
	some item in range.limits
	item.type == "Container"
	some field in ["default", "max"]
	item[field][name]
}

_out_of_bounds(ranges) := {objection |
	spec := quotas.judged_spec(ranges)
	some [range, item, bound, name] in _bounds(ranges)
	some holder in _holders(item.type, spec)
	amounts := {kind: amount | some kind in ["requests", "limits"]; amount := _amount_of(holder, kind, name)}
	breach := _breach(bound, quantity.milli(item[bound][name]), amounts)
	path := _bound_path(holder, breach.kind, name)
	objection := {
		"outcome": _pod_refused,
		"reason": $"{holder.title} {breach.fact} for {name}, and {range.title} {_allows(bound, item[bound][name])}",
		"resources": [name],
		"key": $"{range.name}/{bound}/{holder.title}/{name}",
		"path": path,
		"label": $"the LimitRange {_allows(bound, item[bound][name])}",
		"advice": "Bring the amount within the range, or change the LimitRange.",
		"remedies": [remedies.unsafe(remedies.set_field(path, item[bound][name])) |
			holder.keys
			bound in {"min", "max"}
		],
	}
}

_claims_out_of_bounds(ranges) := {objection |
	some [range, item, bound, "storage"] in _bounds(ranges)
	item.type == "PersistentVolumeClaim"
	some each in volumes.written
	size := quantity.milli(each.claim.spec.resources.requests.storage)
	bound in {"min", "max"}
	_breach(bound, quantity.milli(item[bound].storage), {"requests": size, "limits": size})
	path := array.concat(each.path, ["spec", "resources", "requests", "storage"])
	objection := {
		"outcome": {true: "is refused", false: "has its claim refused"}[each.path == []],
		"reason": $"it requests {quantity.text(size)} of storage, and {range.title} {_allows(bound, item[bound].storage)}",
		"resources": [],
		"key": $"{range.name}/{bound}/claim {each.name}",
		"path": path,
		"label": $"the LimitRange {_allows(bound, item[bound].storage)}",
		"advice": "Bring the size within the range, or change the LimitRange.",
		"remedies": [remedies.unsafe(remedies.set_field(path, item[bound].storage))],
	}
}

_bounds(ranges) := [[range, item, bound, name] |
	some range in ranges
	some item in range.limits
	some bound in ["min", "max", "maxLimitRequestRatio"]
	some name, _ in fields.map(item, bound)
]

_holders("Container", spec) := _containers(spec)

_holders("Pod", spec) := [{"value": spec, "title": "the pod"}]

_amount_of(holder, kind, name) := resources.stated(holder.value, kind, name) if {
	holder.keys
} else := resources.total(holder.value, kind, name) if {
	resources.largest_of(holder.value, kind, name)
}

_breach("min", bound, amounts) := {"kind": "requests", "fact": "states no request"} if {
	not amounts.requests
} else := _stating("requests", amounts) if {
	amounts.requests < bound
} else := _stating("limits", amounts) if {
	amounts.limits < bound
}

_breach("max", bound, amounts) := {"kind": "limits", "fact": "states no limit"} if {
	not amounts.limits
} else := _stating("limits", amounts) if {
	amounts.limits > bound
} else := _stating("requests", amounts) if {
	amounts.requests > bound
}

_breach("maxLimitRequestRatio", bound, amounts) := {"kind": "requests", "fact": "has no request"} if {
	object.get(amounts, "requests", 0) == 0
} else := {"kind": "limits", "fact": "has no limit"} if {
	object.get(amounts, "limits", 0) == 0
} else := {"kind": "limits", "fact": fact} if {
	amounts.limits * 1000 > bound * amounts.requests
	fact := $"has a request of {quantity.text(amounts.requests)} and a limit of {quantity.text(amounts.limits)}"
}

_stating(kind, amounts) := {"kind": kind, "fact": $"has a {trim_suffix(kind, "s")} of {quantity.text(amounts[kind])}"}

_allows("min", bound) := $"demands at least {bound}"

_allows("max", bound) := $"allows at most {bound}"

_allows("maxLimitRequestRatio", bound) := $"allows a limit of at most {bound} times the request"

_bound_path(holder, kind, name) := pod.path_to(array.concat(holder.keys, keys)) if {
	keys := resources.keys_of(object.get(input.workload.pod.spec, holder.keys, {}), kind, name)
} else := pod.path_to(array.concat(holder.keys, ["resources", kind, name])) if {
	holder.keys
} else := pod.path_to(keys) if {
	keys := resources.largest_of(input.workload.pod.spec, kind, name)
} else := pod.path_to(["containers", 0, "resources"])
