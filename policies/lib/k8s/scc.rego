# METADATA
# description: |
#   OpenShift's security context constraints that the release grants to the pod's service account. One that is not
#   known here, such as the release's own, is taken to admit the pod.
package archlint.lib.scc

import data.archlint.lib.fields

# METADATA
# description: Holds when a granted constraint may admit this value of runAsUser or fsGroup.
admits_id(field, id) if {
	some name in _granted
	_admits_id(name, field, id)
}

# METADATA
# description: Holds when a granted constraint may admit what this control of Pod Security refuses.
lifts(control) if {
	some name in _granted
	control in object.get(_lifted_by, name, {control})
}

# The stock constraints that differ from restricted-v2 in little but ids.
_lifted_by := {
	"anyuid": {"privilege-escalation"},
	"nonroot": {"privilege-escalation"},
	"nonroot-v2": set(),
	"restricted": {"privilege-escalation"},
	"restricted-v2": set(),
	"restricted-v3": set(),
}

_assigning_ids := {"hostaccess", "hostnetwork", "hostnetwork-v2", "restricted", "restricted-v2", "restricted-v3"}

_admits_id(name, field, id) if {
	not name in _assigning_ids
	[startswith(name, "nonroot"), field, id] != [true, "runAsUser", 0]
}

_granted contains name if {
	data.profile.admission.assignedUserIds
	some subject in [
		$"system:serviceaccount:{input.namespace}:{_account}",
		$"system:serviceaccounts:{input.namespace}",
		"system:serviceaccounts",
		"system:authenticated",
	]
	some name in data.release.sccGrants[subject]
}

default _account := "default"

_account := names[0] if {
	names := [name |
		some field in ["serviceAccountName", "serviceAccount"]
		name := fields.text(input.workload.pod.spec, field)
		name != ""
	]
}
