# METADATA
# description: The nodes that a profile describes, and what their labels may be.
package archlint.lib.nodes

import data.archlint.lib.labels

# METADATA
# description: One entry for each kind of node; that is, for each pool, zone (`slot` is its index) and platform.
kinds := [{"pool": pool, "slot": slot, "platform": platform, "labels": _labels(pool, zone, platform)} |
	some pool in data.profile.pools
	some slot, zone in _zones(pool)
	not _never_filled(pool, slot)
	some platform in pool.platforms
]

# METADATA
# description: |
#   The nodes of each pool in each zone, as `{id, pool, zone, most}`. The zone is null unless the profile fixes it, and
#   `most` is absent where the pool has no ceiling.
groups := [object.union(ceiling, {"id": [node.pool.name, node.slot], "pool": node.pool, "zone": zone}) |
	some node in kinds
	node.platform == node.pool.platforms[0]
	ceiling := {"most": most | most := share(node.pool, node.slot, node.pool.nodes.max)}
	zone := sole(values(node, labels.zone))
]

# METADATA
# description: The value that a label is sure to have, given those that it may. Otherwise null.
sole(possible) := min(possible) if {
	count(possible) == 1
	not labels.unnamed in possible
} else := null

# METADATA
# description: How many of a pool's nodes lie in one of its zones, when it has `total` of them.
share(pool, slot, total) := total if count(pool.zones) < 2

else := 0 if total <= slot

else := 1 if total <= count(pool.zones)

else := ceil((total - slot) / count(pool.zones))

# METADATA
# description: Holds when the pool has a node in this zone even at its smallest.
always_present(pool, slot) if slot < object.get(pool, ["nodes", "min"], 1)

# METADATA
# description: What the profile says of one label of a node, as requirements. None at all leave it open.
limits(node, key) := [labels.equals(key, node.labels[key])] if {
	node.labels[key]
} else := array.concat(_unstated_hostname, _requirements(node, key)) if {
	key == labels.hostname
} else := [requirement | some requirement in stated; requirement.operator != "Exists"] if {
	stated := _requirements(node, key)
	count(stated) > 0
} else := [] if {
	_left_open(node, key)
} else := [{"operator": "DoesNotExist"}]

# METADATA
# description: The values that one label of a node may have.
values(node, key) := {node.labels[key]} if node.labels[key]

else := labels.solutions(limits(node, key))

_labels(pool, zone, platform) := object.union_n([
	pool.labels,
	_zone_label(zone),
	_build_label(platform),
	_platform_labels(platform),
])

_zone_label(zone) := {labels.zone: zone | zone != null}

_build_label(platform) := {_windows_build: build |
	build := concat(".", array.slice(split(platform.osVersion, "."), 0, 3))
}

_platform_labels(platform) := {labels.arch: platform.arch, labels.os: platform.os}

_windows_build := "node.kubernetes.io/windows-build"

_zones(pool) := pool.zones if count(pool.zones) > 0

else := [null]

_never_filled(pool, slot) if slot >= pool.nodes.max

# Every node has a name, and none has that of a node in another pool.
_unstated_hostname := [
	{"operator": "Exists"},
	{"operator": "NotIn", "values": [pool.labels[labels.hostname] | some pool in data.profile.pools]},
]

_left_open(node, _) if node.pool.otherLabels == "any"

_left_open(node, key) if [node.platform.os, key] == ["windows", _windows_build]

# A provisioner reads the beta keys as their stable twins.
_stable(key) := object.get(labels.successors, key, key)

_requirements(node, key) := [labels.equals(key, value)] if {
	count(node.pool.requirements) > 0
	value := node.labels[_stable(key)]
} else := [requirement | some requirement in node.pool.requirements; requirement.key in {key, _stable(key)}]
