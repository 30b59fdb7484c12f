# METADATA
# title: A hook needs a pool that the rest of the release does not
# description: >-
#   Helm waits for a hook. If the hook runs only on pools that no other workload of the release keeps awake, each
#   upgrade starts a node for a single Job.
# custom:
#   level: warning
#   advice: Give the hook the selector and tolerations of the workloads that it serves.
package archlint.rules.team.hook_needs_new_node

pools_in_use contains pool if {
	some workload in input.workloads
	not workload.hook
	workload.controller == "replicated"
	some pool in workload.placement.pools
}

release_findings contains finding if {
	count(pools_in_use) > 0
	some workload in input.workloads
	workload.hook
	pools := {pool | some pool in workload.placement.pools}
	count(pools) > 0
	count(pools & pools_in_use) == 0

	finding := {
		"message": $"Hook {workload.name} runs only on {concat(", ", sort(pools))}, which nothing else in the release uses",
		"object": object.filter(workload, ["kind", "namespace", "name"]),
		"path": array.concat(workload.path, ["nodeSelector"]),
	}
}
