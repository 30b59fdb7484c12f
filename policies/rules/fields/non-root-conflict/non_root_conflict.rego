# METADATA
# title: runAsNonRoot keeps a container from starting
# description: |
#   `runAsNonRoot` holds for a container whose `runAsUser` is 0. Or it has no `runAsUser`, and its image's user is root
#   or a name, which the kubelet cannot check. The image's user comes from its registry, the lock or a declaration, and
#   does not count on a platform that assigns user ids. On Windows, only ContainerAdministrator is refused.
# custom:
#   level: error
#   advice: Set runAsUser to the numeric id that the image is made for, or turn runAsNonRoot off for this container.
package archlint.rules.fields.non_root_conflict

import data.archlint.lib.admission
import data.archlint.lib.fields
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.quantity
import data.archlint.lib.remedies
import data.archlint.lib.report
import data.archlint.lib.words

findings contains finding if {
	not placement.idle
	some entry in pod.containers
	guard := _setting(entry, ["runAsNonRoot"])
	guard.value == true
	conflict := _conflict(entry, guard)
	name := fields.text(entry.container, "name")
	finding := report.finding(object.union(object.remove(conflict, ["reason"]), {
		"message": concat("", [
			$"{words.subject} cannot start on {data.profile.name}{words.consequence}: ",
			$"container {name} has runAsNonRoot, and {conflict.reason}",
		]),
		"key": name,
		"stops": true,
	}))
}

# The container's own, or else the pod's.
_setting(entry, keys) := {"value": value, "path": array.concat(entry.path, within)} if {
	within := array.concat(["securityContext"], keys)
	value := object.get(entry.container, within, null)
	value != null
} else := {"value": value, "path": pod.path_to(within)} if {
	within := array.concat(["securityContext"], keys)
	value := object.get(input.workload.pod.spec, within, null)
	value != null
}

_conflict(entry, _) := conflict if {
	user := _setting(entry, ["runAsUser"])
	user.value == 0
	_systems == {"linux"}
	conflict := {
		"reason": "its runAsUser is 0",
		"path": user.path,
		"label": "root, under runAsNonRoot",
		"advice": "Run it as another user. If it needs root, set runAsNonRoot: false on this container.",
		"remedies": [remedies.unsafe(_set(entry, "runAsNonRoot", false))],
	}
}

_conflict(entry, guard) := conflict if {
	not _setting(entry, ["runAsUser"])
	_systems == {"linux"}
	not admission.active.assignedUserIds
	image := _image(entry)
	user := split(image.user, ":")[0]
	fault := _fault(user)
	conflict := {
		"reason": $"{image.reference} {fault}",
		"path": guard.path,
		"image": image.reference,
		"label": "no runAsUser beside it",
		"advice": "Set runAsUser to the numeric id of a user, other than root, that the image can run as.",
		"remedies": [_choosing_user(entry, user)],
	}
}

_conflict(entry, guard) := conflict if {
	lower(_windows_user(entry)) == "containeradministrator"
	_systems == {"windows"}
	conflict := {
		"reason": "it runs as ContainerAdministrator",
		"path": guard.path,
		"label": "an administrator counts as root",
		"advice": "Set windowsOptions.runAsUserName: ContainerUser.",
	}
}

# An operator that completes the pod may choose its user.
_image(entry) := [image | some image in input.workload.images; image.path == path][0] if {
	not input.workload.partial
	path := array.concat(entry.path, ["image"])
}

_windows_user(entry) := user.value if {
	user := _setting(entry, ["windowsOptions", "runAsUserName"])
} else := _image(entry).user

# A pod that may land on either is taken to be meant for Linux.
default _systems := {"linux"}

_systems := {"windows"} if {
	{node.os | some node in placement.reachable} == {"windows"}
}

_fault(user) := "runs as root" if {
	user in {"", "root"}
} else := "runs as root" if {
	quantity.integer(user) == 0
} else := $"names its user {user}, which the kubelet cannot tell from root without a runAsUser" if {
	not quantity.integer(user)
}

# Only these names have the same id in every image.
_choosing_user(entry, user) := _set(entry, "runAsUser", id) if {
	id := {"nobody": 65534, "nonroot": 65532}[user]
} else := remedies.unsafe(_set(entry, "runAsUser", 65532))

# Beside runAsNonRoot, unless that would change the pod's other containers.
_set(entry, field, value) := remedies.set_in_spec(["securityContext"], field, value) if {
	count(pod.containers) == 1
	_setting(entry, ["runAsNonRoot"]).path == pod.path_to(["securityContext", "runAsNonRoot"])
} else := remedies.set_field(array.concat(entry.path, ["securityContext", field]), value)
