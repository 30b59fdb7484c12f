# METADATA
# description: Routes each input to every rule, and names the rule on what it finds.
package archlint.main

import data.archlint.lib.cluster
import data.archlint.lib.placement
import data.archlint.lib.summary
import data.archlint.lib.usage

# METADATA
# description: Called once for each object, or for each workload in it.
# entrypoint: true
object_result := object.union({"findings": findings, "charges": _charges}, _outcome)

findings := _named([[name, found] | some name; found := data.archlint.rules[_][name].findings])

# METADATA
# description: Called once for each release.
# entrypoint: true
release_findings := _named([[name, found] | some name; found := data.archlint.rules[_][name].release_findings])

# METADATA
# description: Called once for each source.
# entrypoint: true
source_findings := _named([[name, found] | some name; found := data.archlint.rules[_][name].source_findings])

# METADATA
# description: Called for each resource and each quota that the releases of a cluster share.
# entrypoint: true
cluster_result := {"findings": _cluster_findings, "capacity": cluster.capacity}

_cluster_findings := _named([[name, found] | some name; found := data.archlint.rules[_][name].cluster_findings])

# The walk over the rules is compiled once for each of them, so it only gathers their sets, and this does the rest.
_named(sets) := {object.union(_fields(finding), {"rule": replace(name, "_", "-")}) |
	some [name, found] in sets
	some finding in found
}

# A bare message is a finding too; object.union would drop it silently.
_fields(finding) := finding if is_object(finding)

_fields(finding) := {"message": finding} if not is_object(finding)

default _outcome := {}

_outcome := {"placement": object.union(placement.result, _worse), "summary": summary.result} if input.workload

default _worse := {}

_worse := {"verdict": "rejected"} if {
	_rejected
} else := {"verdict": "unschedulable", "replicas": {"fit": min(_fits | {placement.result.replicas.fit})}} if {
	count(_fits) > 0
	placement.result.replicas
} else := {"verdict": "unschedulable"} if {
	count(_fits) > 0
} else := {"verdict": "cannot-start"} if {
	some finding in findings
	finding.stops
	placement.result.verdict != "unschedulable"
}

_rejected if {
	some finding in findings
	finding.rejects
}

_fits contains finding.fit if some finding in findings

# What is refused takes nothing from a quota.
default _charges := []

_charges := usage.charges if not _rejected
