package archlint.lib.validity

# What a Job asks of its selector and its pod.

_object_faults contains fault if {
	input.object.kind in {"CronJob", "Job"}
	some fault in _job_faults
}

_job_faults contains _refusal(node, ["selector"], "is set, which needs manualSelector: true", advice) if {
	some node in _all("JobSpec")
	count(node.value.selector.matchLabels) > 0
	not node.value.manualSelector
	_is_unselected(node)
	advice := "Remove it: a Job is given a selector of its own."
}

_job_faults contains _refusal(_pod, ["restartPolicy"], "must be Never or OnFailure in a Job", advice) if {
	_kind in {"CronJob", "Job"}
	_has(_pod, "containers")
	_text(_pod, "restartPolicy") in {"", "Always"}
	advice := "Set restartPolicy to Never or OnFailure."
}

_job_faults contains _refusal(_pod, ["restartPolicy"], "must be Never beside a podFailurePolicy", "Use Never.") if {
	_pod.value.restartPolicy == "OnFailure"
	some node in _all("JobSpec")
	node.value.podFailurePolicy
}

_job_faults contains _needed(node, "completions", "completionMode Indexed") if {
	some node in _all("JobSpec")
	node.value.completionMode == "Indexed"
	node.value.parallelism
	not node.value.completions
}

_job_faults contains _refusal(node, [field], "is set, which needs completionMode Indexed", advice) if {
	some node in _all("JobSpec")
	_text(node, "completionMode") != "Indexed"
	some field in ["backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"]
	node.value[field]
	advice := "Remove it, or set completionMode: Indexed."
}

_job_faults contains _refusal(node, ["containerName"], "names no container of the pod", "Name one that it has.") if {
	some node in _all("PodFailurePolicyOnExitCodesRequirement")
	names := {container.value.name | some container in _nodes.Container}
	not null in names
	node.value.containerName
	not node.value.containerName in names
}

# The server takes a Job's selector only if that matches the labels which it adds itself.
_is_unselected(node) if {
	some key, _ in node.value.selector.matchLabels
	not trim_prefix(key, "batch.kubernetes.io/") in {"controller-uid", "job-name"}
}
