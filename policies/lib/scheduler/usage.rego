# METADATA
# description: What the object takes from the quotas of its namespace. Amounts are in thousandths.
package archlint.lib.usage

import data.archlint.lib.admission
import data.archlint.lib.claims
import data.archlint.lib.fields
import data.archlint.lib.limit_ranges
import data.archlint.lib.order
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.quantity
import data.archlint.lib.quotas
import data.archlint.lib.resources
import data.archlint.lib.rollout
import data.archlint.lib.volumes

# METADATA
# description: |
#   For one of `quotas.by_run`, each resource of a quota that the object uses, as `{quota, resource, hard, path}` with
#   `pod` for each of its pods, `claims` for each pod's own claims, and `own` for the object itself.
uses(present) := [use |
	some quota in present.quotas
	some resource in sort(object.keys(fields.map(quota, "hard")))
	use := {
		"quota": quota.title,
		"resource": resource,
		"hard": quantity.milli(quota.hard[resource]),
		"pod": _by_pod(quota, resource, present.ranges),
		"claims": sum([_by_claim(each.claim, resource) | _unscoped(quota); input.workload; some each in volumes.written]),
		"own": sum([amount | _unscoped(quota); amount := _by_object(resource)]),
		"path": _path(resource),
	}
	(use.pod + use.claims) + use.own > 0
]

# METADATA
# scope: document
# description: How many pods the workload is sure to have at once.
default pods := 0

pods := sum([object.get(pool, ["nodes", "min"], 1) | some pool in data.profile.pools; pool.name in claims.covered]) if {
	pod.is_daemon
} else := input.workload.replicas if {
	claims.lasting
}

# METADATA
# description: The kind and the name of what a quota's resource counts of a pod, such as ["limits", "cpu"].
compute(resource) := ["requests", resource] if {
	_is_compute(resource)
} else := ["requests", name] if {
	name := trim_prefix(resource, "requests.")
	name != resource
	name != "storage"
} else := ["limits", trim_prefix(resource, "limits.")] if {
	resource in {"limits.cpu", "limits.memory", "limits.ephemeral-storage"}
}

# METADATA
# scope: document
# description: What release rules need to add up the release. `Charge` in policy-input.ts describes an entry.
default charges := []

charges := [charge |
	some use in uses(present)
	charge := object.union(_extra(use), {
		"object": _reference,
		"quota": use.quota,
		"resource": use.resource,
		"hard": use.hard,
		"held": _held(use),
		"path": use.path,
	})
] if {
	count(quotas.by_run) > 0
	present := quotas.by_run[order.beside_the_release[0]]
	count(limit_ranges.disputed(present.ranges)) == 0
}

_reference := object.filter(input.workload, ["kind", "name", "namespace", "part"]) if input.workload

else := {"kind": input.object.kind, "name": input.object.metadata.name, "namespace": input.namespace}

_held(_) := 0 if input.hook

_held(use) := (pods * (use.pod + use.claims)) + use.own if not input.hook

_extra(use) := {"extra": object.union(_passing, {"amount": use.pod})} if {
	use.pod > 0
	_passing
} else := {}

_passing := {"for": "hook", "events": order.beside_the_release, "path": input.workload.path} if {
	order.awaited
} else := {"for": input.object.kind, "events": [], "path": input.workload.path} if {
	not input.hook
	input.object.apiVersion == "batch/v1"
} else := {"for": "update", "events": [], "path": rollout.strategy.path} if {
	not input.hook
	rollout.only_surges
}

_unscoped(quota) if count(quotas.scopes(quota)) == 0

_by_pod(quota, resource, ranges) := amount if {
	input.workload
	not placement.idle
	spec := quotas.judged_spec(ranges)
	quotas.counts(quota, spec)
	amount := _of_spec(spec, resource)
} else := 0

# Overhead is added to a limit only where there is one.
_of_spec(_, resource) := 1000 if resource in {"pods", "count/pods"}

_of_spec(spec, resource) := total + sum([resources.overhead(spec, name) | [kind, total] != ["limits", 0]]) if {
	[kind, name] := compute(resource)
	total := resources.total(spec, kind, name)
}

_is_compute(name) if name in {"cpu", "memory", "ephemeral-storage"}

_is_compute(name) if startswith(name, "hugepages-")

_by_claim(claim, resource) := amounts[name] if {
	amounts := {
		"persistentvolumeclaims": 1000,
		"count/persistentvolumeclaims": 1000,
		"requests.storage": sum([size | size := quantity.milli(claim.spec.resources.requests.storage)]),
	}
	name := _in_class(claim, resource)
}

_in_class(claim, resource) := trim_prefix(resource, $"{class}.storageclass.storage.k8s.io/") if {
	class := volumes.class_of(claim)
} else := resource

_by_object(resource) := _by_claim(input.object, resource) if {
	input.object.kind == "PersistentVolumeClaim"
} else := 1000 if {
	resource in _count_names
} else := 1000 if {
	[resource, input.object.spec.type] == ["services.loadbalancers", "LoadBalancer"]
} else := 1000 * count(fields.list(input.object, ["spec", "ports"])) if {
	resource == "services.nodeports"
	input.object.spec.type in {"NodePort", "LoadBalancer"}
	not input.object.spec.allocateLoadBalancerNodePorts == false
}

# A Pod counts as its own pod. Helm creates the other two before any quota.
_count_names contains name if {
	not input.object.kind in {"Pod", "NetworkPolicy", "ResourceQuota"}
	not input.workload.part
	not admission.cluster_scoped
	some name in _spellings($"{lower(input.object.kind)}s")
}

_spellings(plural) := {plural, $"count/{plural}"} if admission.group == ""

else := {$"count/{replace(plural, "sss", "sses")}.{admission.group}"}

_path(resource) := pod.path_to(keys) if {
	[kind, name] := compute(resource)
	keys := resources.largest_of(input.workload.pod.spec, kind, name)
} else := array.concat(first, ["spec", "resources", "requests", "storage"]) if {
	endswith(resource, "requests.storage")
	first := min({each.path | some each in volumes.written})
} else := ["spec", "type"] if {
	startswith(resource, "services.")
} else := input.workload.path if {
	input.workload
} else := ["kind"]
