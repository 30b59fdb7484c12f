# METADATA
# description: Routes each input to every rule, and names the rule on what it finds.
package archlint.main

import data.archlint.lib.placement

# METADATA
# description: Called once for each object, or for each workload in it.
# entrypoint: true
object_result := object.union({"findings": findings}, _outcome)

findings contains _named(name, finding) if {
	some group, name
	some finding in data.archlint.rules[group][name].findings
}

# METADATA
# description: Called once for each release.
# entrypoint: true
release_findings contains _named(name, finding) if {
	some group, name
	some finding in data.archlint.rules[group][name].release_findings
}

# METADATA
# description: Called once for each source.
# entrypoint: true
source_findings contains _named(name, finding) if {
	some group, name
	some finding in data.archlint.rules[group][name].source_findings
}

_named(name, finding) := object.union(_fields(finding), {"rule": replace(name, "_", "-")})

# A bare message is a finding too; object.union would drop it silently.
_fields(finding) := finding if is_object(finding)

_fields(finding) := {"message": finding} if not is_object(finding)

default _outcome := {}

_outcome := {"placement": object.union(placement.result, _refusal), "summary": placement.summary} if input.workload

default _refusal := {}

_refusal := {"verdict": "rejected"} if {
	some finding in findings
	finding.rejects
}
