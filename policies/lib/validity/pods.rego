package archlint.lib.validity

import data.archlint.lib.pod

# The rest of a pod: its security settings, its DNS and its pull secrets.

_faults contains fault if {
	_nodes.PodSpec
	some fault in _pod_faults
}

_pod_faults contains _refusal(node, ["allowPrivilegeEscalation"], $"is false, which {cause} contradicts", advice) if {
	some node in _all("SecurityContext")
	node.value.allowPrivilegeEscalation == false
	some cause in _escalations(node.value)
	advice := "Remove one of the two."
}

_pod_faults contains _needed(node, "localhostProfile", "type Localhost") if {
	some node in _all_of(["AppArmorProfile", "SeccompProfile"])
	node.value.type == "Localhost"
	[node.type, node.value.localhostProfile] == ["AppArmorProfile", ""]
}

_pod_faults contains _needed(node, "localhostProfile", "type Localhost") if {
	some node in _all_of(["AppArmorProfile", "SeccompProfile"])
	node.value.type == "Localhost"
	not node.value.localhostProfile
}

_pod_faults contains _refusal(node, ["annotations", key], "names no container of the pod", advice) if {
	input.decoded.isPodOwn
	some node in _all("ObjectMeta")
	_rest(node.keys) == pod.metadata_path([])
	some key, _ in node.value.annotations
	[prefix, name] := split(key, "/")
	prefix == "container.apparmor.security.beta.kubernetes.io"
	names := {container.value.name | some container in _nodes.Container}
	count(names) > 0
	count(names & {name, null}) == 0
	advice := "End the key with a container's name."
}

_pod_faults contains _forbidden(node, "localhostProfile", $"type {node.value.type}") if {
	some node in _all_of(["AppArmorProfile", "SeccompProfile"])
	node.value.type != "Localhost"
	node.value.localhostProfile
}

_pod_faults contains _forbidden(node, "shareProcessNamespace", "hostPID") if {
	some node in _all("PodSpec")
	node.value.shareProcessNamespace == true
	node.value.hostPID == true
}

_pod_faults contains _forbidden(node, "sysctls", "hostNetwork") if {
	_host_network
	some node in _all("PodSecurityContext")
	some sysctl in node.value.sysctls
	startswith(sysctl.name, "net.")
}

_pod_faults contains _refusal(node, ["sysctls", i, "name"], $"is {_quoted(name)} a second time", advice) if {
	some node in _all("PodSecurityContext")
	some i, name in _repeats([sysctl.name | some sysctl in node.value.sysctls])
	advice := "Keep one of the two."
}

_pod_faults contains _forbidden(node, field, "os: windows") if {
	input.decoded.stored.pod.os.name == "windows"
	some node in _all_of(["PodSecurityContext", "SecurityContext"])
	some field in (object.keys(node.value) - {"runAsNonRoot", "windowsOptions"})
	not node.value[field] == []
}

_pod_faults contains _refusal(node, ["dnsConfig", "nameservers"], problem, advice) if {
	some node in _all("PodSpec")
	node.value.dnsPolicy == "None"
	_is_empty(object.get(node.value, ["dnsConfig", "nameservers"], []))
	advice := "Name a server, or use another policy."
	problem := "is missing or empty, and dnsPolicy None needs it"
}

_pod_faults contains _refusal(node, ["nameservers"], "has more than 3 servers", "Keep three.") if {
	some node in _all("PodDNSConfig")
	count(node.value.nameservers) > 3
}

_pod_faults contains _refusal(node, ["ephemeralContainers"], "can only be added to a running pod", "Remove it.") if {
	some node in _all("PodSpec")
	_has(node, "ephemeralContainers")
}

_pod_faults contains object.union(_fault("doubtful", array.concat(node.keys, ["name"]), problem, advice), level) if {
	some node in _all("LocalObjectReference")
	array.slice(node.keys, 0, 2) == ["pod", "imagePullSecrets"]
	not _has(node, "name")
	problem := "is empty, so it names no Secret, and the server warns of it"
	advice := "Name a Secret, or leave the entry out."
	level := {"level": "warning"}
}

_escalations(context) := array.concat(
	["privileged" | context.privileged == true],
	["CAP_SYS_ADMIN" | "CAP_SYS_ADMIN" in context.capabilities.add],
)
