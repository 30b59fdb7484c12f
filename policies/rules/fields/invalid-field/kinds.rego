package archlint.rules.fields.invalid_field

import data.archlint.lib.fields
import data.archlint.lib.remedies
import data.archlint.lib.report
import data.archlint.lib.words

# A workload with a slip in its kind or group is not found as one. With containers, it has already failed its source.
findings contains finding if {
	not input.workload
	[kind, api_version] := _workload_kinds[lower(input.object.kind)]
	stated := fields.text(input.object, "apiVersion")

	# The group of a custom resource has a dot.
	not contains(stated, ".")
	[field, meant] := _slip(kind, api_version)
	finding := report.finding({
		"message": $"{words.subject} is refused on {data.profile.name}: {_unserved(stated)}",
		"path": [field],
		"label": $"should be {meant}",
		"advice": $"Write apiVersion: {api_version} and kind: {kind}.",
		"key": "kind",
		"remedies": [remedies.set_field([field], meant)],
	})
}

_slip(kind, _) := ["kind", kind] if input.object.kind != kind

_slip(kind, api_version) := ["apiVersion", api_version] if input.object.kind == kind

_unserved(api_version) := "it has no apiVersion" if api_version == ""

else := $"{api_version} has no kind {input.object.kind}"

_workload_kinds := {
	"cronjob": ["CronJob", "batch/v1"],
	"daemonset": ["DaemonSet", "apps/v1"],
	"deployment": ["Deployment", "apps/v1"],
	"job": ["Job", "batch/v1"],
	"pod": ["Pod", "v1"],
	"replicaset": ["ReplicaSet", "apps/v1"],
	"replicationcontroller": ["ReplicationController", "v1"],
	"statefulset": ["StatefulSet", "apps/v1"],
}
