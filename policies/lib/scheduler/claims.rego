# METADATA
# description: |
#   What one pod of a long-running workload holds on its node. Beside resources, a host port and an anti-affinity
#   term among a set of pods are claims too; a node has one of each.
package archlint.lib.claims

import data.archlint.lib.filters
import data.archlint.lib.labels
import data.archlint.lib.nodes
import data.archlint.lib.pod
import data.archlint.lib.replicas
import data.archlint.lib.resources
import data.archlint.lib.selection

host_port := "host port "

# METADATA
# description: The claim by which anti-affinity keeps a hook's pod and another off one node.
apart_from_hook := $"{_apart}a hook"

# METADATA
# description: The amount of each claim, for those that some pool limits.
amounts := object.union(_resources, {name: 1 | some name in _exclusive})

# METADATA
# description: For the claims that have a field of their own, keys into the object.
paths := object.union(
	{name: pod.path_to(resources.largest_path(input.workload.pod.spec, name)) |
		some name in (object.keys(_resources) - {"pods"})
	},
	{name: pod.path_to(min(keys)) | some name, keys in _host_ports},
)

# METADATA
# description: The zones that the pod can reach. Undefined if it can reach every zone of its pools.
zones := sort({group.zone | some group in own; group.id in reached} - {null}) if {
	not pod.is_daemon
	reached := {[node.pool.name, node.slot] | some node in filters.judged; node.obstacle == "none"}
	count(reached) < count(filters.judged)
	own := [group | some group in nodes.groups; group.pool.name in {id[0] | some id in reached}]
	count(own) > count(reached)
}

# METADATA
# description: The pools in which a DaemonSet is sure to have a pod on every node.
covered := [pool.name |
	some pool in data.profile.pools
	pool.daemonSets
	kinds := [node | some node in filters.judged; node.pool.name == pool.name]
	count(kinds) > 0
	every node in kinds {
		node.obstacle == "none"
		selection.always_selects(node, filters.needs.terms)
	}
]

# METADATA
# description: Holds unless the pod ends, or lives only while a hook runs or there is work for it.
lasting if {
	not input.workload.hook
	not input.workload.onDemand
	input.workload.controller != "job"
	not object.get(pod.spec, "restartPolicy", "") in {"Never", "OnFailure"}
}

is_exclusive(name) if startswith(name, host_port)

is_exclusive(name) if startswith(name, _apart)

# METADATA
# scope: document
# description: What one node of the pool has of a claim. Undefined where the profile leaves it unchecked.
offered(_, name) := 1 if is_exclusive(name)

offered(pool, name) := resources.offered(pool, name) if not is_exclusive(name)

noun(name) := "a node to itself, by anti-affinity" if startswith(name, _apart)

else := name

_apart := "apart from "

_resources[name] := amount if {
	some name, amount in filters.needs.requests
	some pool in data.profile.pools
	resources.offered(pool, name)
}

_host_ports[concat("", [host_port, port.name])] contains port.path if some port in resources.host_ports(pod.spec)

_exclusive contains name if some name, _ in _host_ports

_exclusive contains $"{_apart}{json.marshal(selector)} in {input.workload.namespace}" if {
	some limit in replicas.lasting_exclusive
	limit.kind == "anti-affinity"
	not limit.rendered.matchLabelKeys
	selector := [[requirement.key, requirement.operator, requirement.values] |
		some requirement in labels.selector(limit.rendered.labelSelector)
	]
}
