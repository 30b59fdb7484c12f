package archlint.rules.platform.platform_restriction

import data.archlint.lib.fields
import data.archlint.lib.pod
import data.archlint.lib.remedies
import data.archlint.lib.scc

refusals contains refusal if {
	# In a user namespace, another constraint admits ordinary ids.
	not input.workload.pod.spec.hostUsers == false
	assigned := data.profile.admission.assignedUserIds
	minimum := object.get(assigned, "minimum", 1000000000)
	some field, stated in {"fsGroup": _groups, "runAsUser": _users}
	count(stated) > 0
	refused := {entry | some entry in stated; not scc.admits_id(field, entry.id)}
	low := {entry | some entry in refused; entry.id < minimum}
	first := [min(group) | some group in [low, refused]][0]
	refusal := {
		"by": "assignedUserIds",
		"key": field,
		"reason": $"it sets {field}: {first.id}, and the platform assigns each namespace its ids, from {minimum} up",
		"path": first.path,
		"label": "a fixed id",
		"advice": $"Leave {field} out, or have the release grant its service account an SCC that admits this id.",
		"remedies": [remedies.unsafe(remedies.remove_field(first.path))],
		"unsure": count(low) == 0,
	}
}

_groups contains {"id": id, "path": pod.path_to(["securityContext", "fsGroup"])} if {
	id := input.workload.pod.spec.securityContext.fsGroup
	is_number(id)
}

_users contains _user_of(entry) if some entry in pod.containers

_user_of(entry) := {"id": id, "path": array.concat(entry.path, ["securityContext", "runAsUser"])} if {
	id := fields.map(entry.container, "securityContext").runAsUser
	is_number(id)
} else := {"id": id, "path": pod.path_to(["securityContext", "runAsUser"])} if {
	id := input.workload.pod.spec.securityContext.runAsUser
	is_number(id)
}
