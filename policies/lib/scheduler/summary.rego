# METADATA
# description: What release rules need to know of the workload. Most workloads have nothing to tell.
package archlint.lib.summary

import data.archlint.lib.claims
import data.archlint.lib.labels
import data.archlint.lib.order
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.replicas
import data.archlint.lib.topology
import data.archlint.lib.volumes

result := object.union_n([_claims, _resident, _guest, _affinities, _anti_affinities, _volumes, _partial])

default _partial := {}

_partial := {"partial": true} if input.workload.partial

default _claims := {}

_claims := {"claims": _held} if placement.schedules

else := {"unmetClaims": _held} if placement.overflows

_held := object.union_n([
	{"amounts": claims.amounts, "pools": _claimed_pools, "paths": claims.paths},
	{"zones": zones | zones := claims.zones},
	{"fragile": true | placement.fatal_loss},
]) if {
	count(claims.amounts) > 0
	claims.lasting
}

default _resident := {}

_resident := {"resident": _claimed_pools} if {
	count(data.release.hookPods) > 0
	claims.lasting
	not input.workload.replicas == 0
	placement.schedules
}

default _guest := {}

_guest := {"guest": {"amounts": claims.amounts, "pools": placement.pools, "events": order.beside_the_release}} if {
	order.awaited
	count(order.beside_the_release) > 0
	placement.schedules
}

_claimed_pools := claims.covered if pod.is_daemon

else := placement.pools

default _affinities := {}

_affinities := {"affinities": terms} if {
	terms := [object.union(entry.rendered, {"path": pod.path_to(entry.path)}) |
		some entry in topology.terms(pod.spec, "podAffinity")
	]
	count(terms) > 0
	placement.schedules
}

default _anti_affinities := {}

# Only a hook's pod is held against these. Terms that go by the pod's own labels are left out.
_anti_affinities := {"antiAffinities": terms} if {
	count(data.release.hookPods) > 0
	terms := [object.union(entry.rendered, {"path": pod.path_to(entry.path)}) |
		some entry in topology.terms(pod.spec, "podAntiAffinity")
		entry.key == labels.hostname
		not entry.rendered.matchLabelKeys
		not entry.rendered.mismatchLabelKeys
	]
	count(terms) > 0
	placement.schedules
}

default _volumes := {}

_volumes := {"volumes": object.union({"claims": volumes.exclusive, "lasting": lasting}, host)} if {
	count(volumes.exclusive) > 0
	count(order.beside_the_release) > 0
	placement.schedules
	lasting := count([true | claims.lasting]) > 0
	host := {"host": name | name := replicas.only_host}
}
