# METADATA
# description: How a Deployment or a DaemonSet is updated.
package archlint.lib.rollout

import data.archlint.lib.fields
import data.archlint.lib.pod
import data.archlint.lib.quantity

# METADATA
# description: The strategy with its defaults, as `{type, maxSurge, maxUnavailable, path}`.
strategy := input.workload.rollout if {
	not pod.is_daemon
} else := object.union(defaults, fields.map(input.object, ["spec", "updateStrategy", "rollingUpdate"])) if {
	pod.is_daemon
	input.object.apiVersion == "apps/v1"
	fields.text(input.object, ["spec", "updateStrategy", "type"]) != "OnDelete"
	defaults := {"type": "RollingUpdate", "maxSurge": 0, "maxUnavailable": 1, "path": ["spec", "updateStrategy"]}
}

# METADATA
# description: |
#   Holds when an update takes no old pod away until a new one is ready. With neither a surge nor an unavailable pod
#   allowed, the controller allows one to be unavailable.
only_surges if {
	strategy.type == "RollingUpdate"
	not strategy.maxSurge in {0, "0%"}
	_rounds_to_zero(strategy.maxUnavailable)
}

_rounds_to_zero(bound) if bound in {0, "0%"}

_rounds_to_zero(bound) if quantity.integer(trim_suffix(bound, "%")) * input.workload.replicas < 100
