package archlint.rules.capacity.release_does_not_fit

import data.archlint.lib.claims
import data.archlint.lib.labels
import data.archlint.lib.messages
import data.archlint.lib.packing
import data.archlint.lib.report
import data.archlint.lib.together
import data.archlint.lib.topology
import data.archlint.lib.words

release_findings contains finding if {
	some index, hook in input.workloads
	hook.guest
	hook.placement.verdict != "rejected"
	[name, shortage] := _crowded_out(index, hook)
	claimants := {claim.index | some claim in shortage.claims} - {index}
	others := [other | some i, other in input.workloads; i in claimants]
	finding := report.finding({
		"message": concat("", [
			$"{hook.kind} {hook.name} ({concat(", ", hook.hook.events)} hook) finds no place on {data.profile.name} ",
			$"beside {together.names(others)}{words.consequence_at(hook.guest.events)}",
		]),
		"object": report.reference(hook),
		"path": _hook_path(hook, name),
		"key": "hook",
		"label": $"competes for {claims.noun(name)}",
		"details": array.concat(messages.shortage_pools(shortage), [_hook_sentence(name, shortage)]),
		"advice": _hook_advice(name),
	})
}

_crowded_out(index, hook) := [[name, shortage] |
	some [name, amount, residents] in array.concat(_shunned(hook), _contested(hook))
	not packing.shortage(name, residents)
	pools := {pool | some pool in hook.guest.pools}
	guest := {"index": index, "amount": amount, "pods": 1, "daemon": false, "pools": pools}
	shortage := packing.shortage(name, residents | {guest})
][0]

_contested(hook) := [[name, hook.guest.amounts[name], together.claimants[name]] |
	some name in sort(object.keys(hook.guest.amounts))
]

# Pods that keep off each other's nodes fill as many nodes as they are. Any other workload fills at least one.
_shunned(hook) := [[claims.apart_from_hook, 1, residents] | some residents in sort(one_to_a_node | alone)] if {
	rivals := {i | some i, workload in input.workloads; workload.resident; _repel(hook, workload)}
	one_to_a_node := {residents |
		some name, claimants in together.claimants
		claims.is_exclusive(name)
		residents := {claim | some claim in claimants; claim.index in rivals}
		count(residents) > 0
	}
	alone := {{_on_one_node(i)} | some i in rivals}
}

_on_one_node(i) := {
	"index": i,
	"amount": 1,
	"pods": 1,
	"daemon": input.workloads[i].controller == "daemon",
	"pools": {pool | some pool in input.workloads[i].resident},
}

# The scheduler minds the anti-affinity of the pods that already run, too.
_repel(a, b) if _shuns(a, b)

_repel(a, b) if _shuns(b, a)

_shuns(workload, other) if {
	some term in workload.antiAffinities
	requirements := labels.selector(term.labelSelector)
	every requirement in requirements {
		not requirement.key in topology.added_keys
	}
	labels.match(requirements, other.labels)
	topology.covers_namespace(term, workload.namespace, other.namespace)
}

_hook_path(hook, name) := hook.antiAffinities[0].path if {
	name == claims.apart_from_hook
} else := hook.path

_hook_sentence(name, shortage) := "Anti-affinity keeps the hook off their nodes, and they fill every node." if {
	name == claims.apart_from_hook
} else := messages.shortage(name, shortage)

_hook_advice(name) := "Give the hook labels and an affinity of its own, or add a node." if {
	name == claims.apart_from_hook
} else := messages.shortage_advice(name)
