# METADATA
# description: What the releases of one cluster ask of one resource together. `ClusterFacts` describes the input.
package archlint.lib.cluster

import data.archlint.lib.claims
import data.archlint.lib.packing
import data.archlint.lib.report

# METADATA
# description: The proofs that the releases do not fit together. One with `unsure` rests on values that cannot be read.
shortages := _sure_first(
	packing.shortages(input.cluster.resource, _sure(_claimants)),
	[proof | _has_unsure; some proof in packing.shortages(input.cluster.resource, _claimants)],
)

# METADATA
# description: The same for what fits now, after the loss of a "node" or a "zone".
after_loss(loss) := _sure_first(
	[proof | some proof in packing.after_loss(input.cluster.resource, _sure(_sturdy), loss); _fits_now(proof)],
	[proof | _has_unsure; some proof in packing.after_loss(input.cluster.resource, _sturdy, loss); _fits_now(proof)],
)

# METADATA
# description: A finding that has no object yet. The host puts it on one of the demands that it names.
finding(given, facts) := object.union(report.finding(object.union(given, _doubt(given, facts))), {
	"among": sort({claim.index | some claim in facts.claims}),
	"pools": [pool.name | some pool in object.get(facts, "pools", [])],
	"excess": object.get(facts, "excess", {"amount": facts.needed - facts.room, "pods": 0}),
})

# METADATA
# description: |
#   For each set of pools that pods are confined to, and those that overlap, what is requested and what there is, with
#   every pool at its largest. A set is left out if the profile gives one of its pools no size or no ceiling.
capacity contains row if {
	not claims.is_exclusive(input.cluster.resource)
	some names in _pool_sets
	pools := [pool | some pool in data.profile.pools; pool.name in names]
	offers := [(pool.nodes.max * claims.offered(pool, input.cluster.resource)) | some pool in pools]
	count(offers) == count(pools)
	row := {
		"pools": [pool.name | some pool in pools],
		"requested": sum([(claim.amount * _pods_in(claim, names)) | some claim in _all]),
		"allocatable": sum(offers),
	}
	count(pools) > 0
}

_all := [packing.claim_of(demand, object.union(demand, {"index": index})) | some index, demand in input.cluster.demands]

# What does not fit by itself has its finding.
_claimants := [claim | some claim in _all; not claim.alone == "overfull"]

_sturdy := [claim | some claim in _claimants; not claim.alone == "fragile"]

_sure(claimants) := [claim | some claim in claimants; not claim.unsure]

_has_unsure if {
	some claim in _claimants
	claim.unsure
}

_fits_now(proof) if count(proof.groups & union({short.groups | some short in shortages})) == 0

_sure_first(sure, others) := array.concat(sure, [object.union(proof, {"unsure": true}) |
	some proof in others
	count(proof.groups & union({known.groups | some known in sure})) == 0
])

_doubt(given, facts) := {"level": "warning", "details": array.concat(given.details, [_may_mend])} if facts.unsure

else := {}

_may_mend := "Some of these pods rest on values that cannot be read here, which may mend this."

# The base is asked for the sets that there are today, so that each row can show its change.
_pool_sets := ((own | packing.joined(own)) | {{name} | some name in only_daemons}) | asked if {
	own := {claim.pools | some claim in _all; not claim.daemon}
	only_daemons := union({claim.pools | some claim in _all; claim.daemon}) - union(own)
	asked := {{name | some name in names} | some names in object.get(input.cluster, "poolSets", [])}
}

_pods_in(claim, names) := sum(ceilings) if {
	claim.daemon
	ceilings := [pool.nodes.max | some pool in data.profile.pools; pool.name in (claim.pools & names)]
} else := claim.pods if {
	count(claim.pools - names) == 0
} else := 0
