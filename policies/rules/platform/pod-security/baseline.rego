package archlint.rules.platform.pod_security

import data.archlint.lib.admission
import data.archlint.lib.fields
import data.archlint.lib.pod

_breaches["host-namespaces"] contains {"what": field, "path": pod.path_to([field])} if {
	some field in ["hostNetwork", "hostPID", "hostIPC"]
	_spec[field] == true
}

_breaches.privileged contains _breach("privileged containers", context, ["privileged"]) if {
	some context in _container_contexts
	context.value.privileged == true
}

_breaches["host-process"] contains _breach("hostProcess", context, ["windowsOptions", "hostProcess"]) if {
	some context in _contexts
	context.value.windowsOptions.hostProcess == true
}

_breaches["host-ports"] contains _breach($"{port.hostPort}", container, ["ports", i, "hostPort"]) if {
	not _assigned_host_ports
	some container in _containers
	some i, port in container.value.ports
	is_number(port.hostPort)
	port.hostPort != 0
}

_breaches["host-path-volumes"] contains breach if {
	some i, volume in _spec.volumes
	is_object(volume.hostPath)
	not _allowed_host_path(volume)
	listed := fields.list(_settings, "hostPathImages")
	_mounted_only_by(volume, listed) == false
	breach := {
		"what": fields.text(volume.hostPath, "path"),
		"path": pod.path_to(["volumes", i, "hostPath", "path"]),
		"unsure": _mounted_only_by(volume, array.concat(listed, fields.list(_settings, "unconfirmedHostPathImages"))),
	}
}

_breaches.capabilities contains _breach(fields.as_text(name), context, ["capabilities", "add", i]) if {
	some context in _container_contexts
	some i, name in context.value.capabilities.add
	not name in _capabilities
	not name in fields.list(_settings, "allowCapabilities")
}

_breaches.seccomp contains _breach($"seccomp {type}", context, ["seccompProfile", "type"]) if {
	some context in _contexts
	type := context.value.seccompProfile.type
	not type in _confining
}

_breaches.apparmor contains _breach($"AppArmor {type}", context, ["appArmorProfile", "type"]) if {
	some context in _contexts
	type := context.value.appArmorProfile.type
	not type in _confining
}

_breaches.apparmor contains {"what": $"AppArmor {value}", "path": path} if {
	some key, value in input.workload.pod.annotations
	startswith(key, "container.apparmor.security.beta.kubernetes.io/")
	not regex.match(`^$|^runtime/default$|^localhost/`, value)
	path := pod.metadata_path(["annotations", key])
}

_breaches.selinux contains _breach($"the SELinux {field} {value}", context, ["seLinuxOptions", field]) if {
	some context in _contexts
	some field, value in context.value.seLinuxOptions
	field in {"user", "role", "type"}
	not value in {"", null}
	not _allowed_selinux(field, value)
}

_breaches["proc-mount"] contains _breach($"procMount {context.value.procMount}", context, ["procMount"]) if {
	not _may_unmask
	some context in _container_contexts
	not object.get(context.value, "procMount", null) in {"Default", null}
}

_breaches.sysctls contains breach if {
	some i, sysctl in _spec.securityContext.sysctls
	not _allowed_sysctl(sysctl.name)
	breach := {"what": fields.text(sysctl, "name"), "path": pod.path_to(["securityContext", "sysctls", i])}
}

_breaches["host-probes"] contains _breach(fields.as_text(host), container, keys) if {
	_checks_probe_hosts
	some container in _containers
	some route in _handlers
	some action, target in fields.map(container.value, route)
	action in {"httpGet", "tcpSocket"}
	host := target.host
	not host in {"", null}
	keys := array.concat(route, [action, "host"])
}

_container_contexts := [context | some context in _contexts; context.path != pod.path_to(["securityContext"])]

_handlers := [
	["livenessProbe"], ["readinessProbe"], ["startupProbe"],
	["lifecycle", "postStart"], ["lifecycle", "preStop"],
]

_confining := {"RuntimeDefault", "Localhost"}

default _capabilities := {
	"AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD",
	"NET_BIND_SERVICE", "SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT",
}

_capabilities := {"NET_BIND_SERVICE"} if _standard == "restricted"

_allowed_host_path(volume) if {
	not _mounted_writable(volume.name)
	some folder in _settings.allowReadOnlyHostPaths
	startswith($"{volume.hostPath.path}/", $"{trim_right(folder, "/")}/")
}

_mounted_only_by(volume, repositories) if {
	images := {fields.text(container.value, "image") |
		some container in _containers
		some mount in container.value.volumeMounts
		mount.name == volume.name
	}
	count(images) > 0
	every image in images {
		some repository in repositories
		some separator in [":", "@", "/"]
		startswith($"{image}:", $"{trim_right(repository, "/")}{separator}")
	}
} else := false

_assigned_host_ports if {
	input.workload.pod.annotations[_settings.hostPortAnnotation]
	not admission.templated
}

_mounted_writable(name) if {
	some container in _containers
	some mount in container.value.volumeMounts
	mount.name == name
	not mount.readOnly == true
}

_allowed_selinux("type", type) if type in {"container_t", "container_init_t", "container_kvm_t"}

_allowed_selinux("type", "container_engine_t") if _since(31)

# Kubernetes' own admission relaxes this in a user namespace. No platform is known to.
_may_unmask if {
	not _settings.policy
	_standard == "baseline"
	_in_user_namespace
}

# Each safe sysctl, and the first 1.x that allows it.
_sysctls := {
	"kernel.shm_rmid_forced": 0,
	"net.ipv4.ip_local_port_range": 0,
	"net.ipv4.ip_unprivileged_port_start": 0,
	"net.ipv4.ping_group_range": 0,
	"net.ipv4.tcp_syncookies": 0,
	"net.ipv4.ip_local_reserved_ports": 27,
	"net.ipv4.tcp_fin_timeout": 29,
	"net.ipv4.tcp_keepalive_intvl": 29,
	"net.ipv4.tcp_keepalive_probes": 29,
	"net.ipv4.tcp_keepalive_time": 29,
	"net.ipv4.tcp_rmem": 32,
	"net.ipv4.tcp_wmem": 32,
}

_allowed_sysctl(name) if {
	_since(_sysctls[name])
	not name in fields.list(_settings, "refuseSysctls")
}

# A platform's own policy does not wait for Kubernetes to have the control.
_checks_probe_hosts if _settings.policy

_checks_probe_hosts if _since(34)
