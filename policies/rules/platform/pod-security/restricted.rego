package archlint.rules.platform.pod_security

import data.archlint.lib.fields
import data.archlint.lib.pod

_breaches["volume-types"] contains {"what": $"{type} volumes", "path": pod.path_to(["volumes", i, type])} if {
	_standard == "restricted"
	some i, volume in _spec.volumes
	some type, source in volume
	is_object(source)
	not type in _volume_types
}

_breaches["privilege-escalation"] contains _breach("privilege escalation", context, ["allowPrivilegeEscalation"]) if {
	_restricted_on_linux
	some context in _container_contexts
	context.value.allowPrivilegeEscalation == true
}

_breaches["run-as-non-root"] contains _breach("runAsNonRoot: false", context, ["runAsNonRoot"]) if {
	_must_not_be_root
	some context in _contexts
	context.value.runAsNonRoot == false
}

_breaches["run-as-user"] contains _breach("runAsUser: 0", context, ["runAsUser"]) if {
	_must_not_be_root
	some context in _contexts
	context.value.runAsUser == 0
}

_lacks contains {"control": "privilege-escalation", "what": "allowPrivilegeEscalation: false", "holder": container} if {
	_restricted_on_linux
	some container in _containers
	_unset(container.value, ["allowPrivilegeEscalation"])
}

_lacks contains {"control": "capabilities", "what": "capabilities.drop: [ALL]", "holder": container} if {
	_restricted_on_linux
	some container in _containers
	dropped := fields.list(container.value, ["securityContext", "capabilities", "drop"])
	not "ALL" in dropped
}

_lacks contains {"control": "run-as-non-root", "what": "runAsNonRoot: true", "holder": container} if {
	_must_not_be_root
	_unset(_spec, ["runAsNonRoot"])
	some container in _containers
	_unset(container.value, ["runAsNonRoot"])
}

_lacks contains {"control": "seccomp", "what": "seccompProfile.type: RuntimeDefault", "holder": container} if {
	_restricted_on_linux
	_unset(_spec, ["seccompProfile", "type"])
	some container in _containers
	_unset(container.value, ["seccompProfile", "type"])
}

# hostPath has a control of its own.
_volume_types := {
	"configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "hostPath",
	"image", "persistentVolumeClaim", "projected", "secret",
}

_unset(holder, keys) if object.get(holder, array.concat(["securityContext"], keys), null) == null

_restricted_on_linux if {
	_standard == "restricted"
	not _spec.os.name == "windows"
}

_must_not_be_root if {
	_standard == "restricted"
	not _in_user_namespace
}
