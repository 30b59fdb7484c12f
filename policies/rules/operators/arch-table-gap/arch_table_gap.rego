# METADATA
# title: A table keyed by architecture lacks one of the cluster's, or holds a dummy for it
# description: |
#   Looks at mappings whose keys are architectures, such as checksums or download addresses, in a chart's values and in
#   files given with `--arch-table`. Fires when a pool's architecture has no entry, or a placeholder such as `0` where
#   the other entries hold real values. A table with a `default` entry lacks nothing.
# custom:
#   level: warning
#   advice: Add a real entry for the architecture, or keep what reads the table off those nodes.
package archlint.rules.operators.arch_table_gap

import data.archlint.lib.platforms
import data.archlint.lib.report
import data.archlint.lib.words

source_findings contains finding if {
	some table in input.source.tables
	not table.fallback
	some arch, pools in _pools_by_arch(table)
	not arch in {entry.arch | some entry in table.entries; _is_for(entry, pools)}
	finding := report.finding(_gap(table, arch, pools, table, {
		"message": $"{table.name} has no entry for {arch}, which {data.profile.name} runs",
		"label": $"only {words.list({entry.key | some entry in table.entries})}",
		"advice": $"Add an entry for {arch}, or keep what reads the table off those nodes.",
	}))
}

source_findings contains finding if {
	some table in input.source.tables
	some entry in table.entries
	entry.dummy
	pools := _pools_by_arch(table)[entry.arch]
	_is_for(entry, pools)

	# An excerpt hides a value that its message does not name.
	finding := report.finding(_gap(table, entry.key, pools, entry.dummy, {
		"message": $"{table.name} holds a dummy, such as 0 or TODO, for {entry.key}, which {data.profile.name} runs",
		"label": "a placeholder",
		"advice": "Put the real value here, or keep what reads the table off those nodes.",
	}))
}

_gap(table, arch, pools, place, wording) := object.union(wording, {
	"details": sort({$"{pool.name}: {platforms.name(pool.platform)}" | some pool in pools}),
	"key": $"{table.name}/{arch}",
	"subject": report.location(place),
})

# A table that names only other operating systems is not meant for the pool.
_pools_by_arch(table) := {arch: {pool | some pool in pools; pool.platform.arch == arch} |
	pools := {pool | some pool in _pools; some entry in table.entries; _is_for(entry, {pool})}
	some arch in {pool.platform.arch | some pool in pools}
}

_pools contains {"name": pool.name, "platform": platform} if {
	some pool in data.profile.pools
	some platform in pool.platforms
}

_is_for(entry, pools) if {
	some pool in pools
	object.get(entry, "os", pool.platform.os) == pool.platform.os
}
