# METADATA
# description: The sentences that several rules share. The phrases that they are made of are in `words`.
package archlint.lib.messages

import data.archlint.lib.filters
import data.archlint.lib.labels
import data.archlint.lib.nodes
import data.archlint.lib.pod
import data.archlint.lib.quantity
import data.archlint.lib.resources
import data.archlint.lib.taints
import data.archlint.lib.words

# METADATA
# description: The start of a finding on a pod that no pool takes.
unschedulable := $"{words.subject} runs on no node of {data.profile.name}" if pod.is_daemon

else := $"{words.subject} stays Pending on {data.profile.name}{words.consequence}"

# METADATA
# description: One line for each pool that does not take the pod.
pool_rejections := [pool_rejection(pool) | some pool in data.profile.pools]

# METADATA
# description: Such as "arm (1 node), tainted arch=arm64:NoSchedule". Undefined for a pool that takes the pod.
pool_rejection(pool) := $"{words.pool(pool)}: {reason}" if reason := _against(pool)

# METADATA
# description: What a requirement asks of its label, such as "selects amd64 or arm64".
demand(requirement) := concat("", [
	_verbs[requirement.operator],
	words.either([_shown(value) | some value in requirement.values]),
])

# METADATA
# description: What terms ask of labels, such as "requires topology.kubernetes.io/zone=a".
selection_text(terms) := $"requires {concat(", or ", alternatives)}" if {
	alternatives := [words.list([_as_selector(each) | some each in term]) | some term in terms]
}

_as_selector(requirement) := $"{requirement.key}={requirement.values[0]}" if {
	[requirement.operator, count(requirement.values)] == ["In", 1]
} else := $"{requirement.key} {requirement.operator} ({concat(", ", requirement.values)})" if {
	count(requirement.values) > 0
} else := $"no label {requirement.key}" if {
	requirement.operator == "DoesNotExist"
} else := $"the label {requirement.key}"

_against(pool) := "has no nodes" if {
	pool.nodes.max == 0
} else := _rejection(closest[0].obstacle, closest) if {
	closest := filters.closest([node | some node in filters.judged; node.pool.name == pool.name])
}

_verbs := {
	"In": "selects ",
	"NotIn": "excludes ",
	"Exists": "needs it set",
	"DoesNotExist": "needs it unset",
	"Gt": "needs more than ",
	"Lt": "needs less than ",
}

_rejection("selector", closest) := "the pod's node affinity has only empty terms, which match no node" if {
	count(filters.needs.terms) == 0
} else := concat("; ", [_mismatch(closest, miss, key) | some key in keys]) if {
	miss := filters.nearest_misses(closest)[0]
	miss.distance > 0
	keys := sort({requirement.key | some requirement in miss.unmet})
} else := $"only for pods that select {words.either(array.flatten([closest[0].pool.onlyForPodsSelecting]))}"

_rejection("taint", closest) := $"tainted {words.list(texts)}" if {
	texts := [taints.text(taint) | some taint in taints.untolerated(closest[0].pool, pod.spec)]
}

_rejection("size", closest) := concat("; ", [_shortage(closest[0].pool, name) | some name in names]) if {
	names := sort(resources.lacking(closest[0].pool, filters.needs.requests))
}

_rejection("topology", closest) := $"has no {words.either(keys)} label" if {
	keys := {entry.key | some entry in filters.missing_keys(closest[0], filters.needs)}
}

_rejection("port", closest) := $"its nodes already use {words.list(names)}" if {
	names := {port.name | some port in resources.ports_taken(closest[0].pool, pod.spec)}
}

_rejection("volume", closest) := concat("; ", [$"{volume.by} {selection_text(volume.terms)}" |
	some volume in filters.volumes_out_of_reach(closest[0], filters.needs)
])

_shortage(pool, name) := $"a node has {offered} {name}, and the pod requests {requested}" if {
	offered := quantity.text(resources.offered(pool, name))
	requested := quantity.text(filters.needs.requests[name])
}

_mismatch(closest, miss, key) := $"{key} {_state(values)}, and the pod {concat(", but also ", demands)}" if {
	values := {value | some node in closest; some value in nodes.values(node, key)}
	demands := [demand(requirement) | some requirement in miss.unmet; requirement.key == key]
}

_state(values) := "cannot be that" if {
	labels.unnamed in values
} else := "is not set" if {
	count(values - {null}) == 0
} else := $"is {words.either({_shown(value) | some value in (values - {null})})}"

_shown(value) := json.marshal(value) if value in {"", "true", "false"}

else := value
