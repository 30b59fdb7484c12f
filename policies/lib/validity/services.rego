package archlint.lib.validity

_service := _all("ServiceSpec")[0]

_service_type := object.get({"": "ClusterIP"}, _text(_service, "type"), _text(_service, "type"))

_is_headless if _service.value.clusterIP == "None"

_is_headless if _service.value.clusterIPs[0] == "None"

_object_faults contains fault if {
	input.object.kind == "Service"
	some fault in _service_faults
}

_service_faults contains _missing(_service, "ports") if {
	_service_type != "ExternalName"
	not _is_headless
	not _has(_service, "ports")
}

_service_faults contains _refusal(_service, ["clusterIP"], $"is None, which type {_service_type} forbids", advice) if {
	_service_type in {"LoadBalancer", "NodePort"}
	_is_headless
	advice := "Remove clusterIP, or use type ClusterIP."
}

_service_faults contains _forbidden(_service, field, $"type {_service_type}") if {
	some field in _forbidden_by_type[_service_type]
	_has(_service, field)
}

_service_faults contains _forbidden(_service, "externalTrafficPolicy", $"type {_service_type}") if {
	_service_type in {"ClusterIP", "ExternalName"}
	_has(_service, "externalTrafficPolicy")
	not _has(_service, "externalIPs")
}

_service_faults contains object.union(_refusal(_service, [field], problem, advice), {"removable": "unsafe"}) if {
	field := "healthCheckNodePort"
	_service.value[field] != 0
	[_service_type, _text(_service, "externalTrafficPolicy")] != ["LoadBalancer", "Local"]
	problem := "is set, which needs type LoadBalancer and externalTrafficPolicy Local"
	advice := $"Remove {field}."
}

_service_faults contains _needed(_service, "externalName", "type ExternalName") if {
	_service_type == "ExternalName"
	not _has(_service, "externalName")
}

_service_faults contains _misspelled(_service, ["externalName"], name, "Name") if {
	_service_type == "ExternalName"
	name := _service.value.externalName
	name != ""
	not _spells("Name", trim_suffix(name, "."))
}

_service_faults contains _needed(port, "name", "a Service of several ports") if {
	count(_service.value.ports) > 1
	some port in _items(_service, "ports")
	not _has(port, "name")
}

_service_faults contains _refusal(_service, ["ports", i, "name"], problem, "Give each port a name of its own.") if {
	some i, name in _repeats([object.get(port, "name", "") | some port in _service.value.ports])
	problem := $"is {_quoted(name)}, the same as in an earlier port"
}

_service_faults contains _forbidden(port, "nodePort", "type ClusterIP") if {
	_service_type == "ClusterIP"
	some port in _node_ports
}

_service_faults contains _refusal(port, ["nodePort"], problem, advice) if {
	_service_type in {"LoadBalancer", "NodePort"}
	some port in _node_ports
	range := object.get(data.profile, "nodePorts", {"min": 30000, "max": 32767})
	sort([range.min, port.value.nodePort, range.max])[1] != port.value.nodePort
	problem := $"is {port.value.nodePort}, outside the node ports {range.min} to {range.max}"
	advice := "Use one of those, or leave it out. If the cluster has another range, give it as nodePorts in the profile."
}

_service_faults contains _refusal(later, ["nodePort"], problem, "Give each a node port of its own.") if {
	_service_type in {"LoadBalancer", "NodePort"}
	some earlier in _node_ports
	some later in _node_ports
	earlier.keys < later.keys
	object.filter(earlier.value, ["nodePort", "protocol"]) == object.filter(later.value, ["nodePort", "protocol"])
	problem := $"is {later.value.nodePort}, the same as in an earlier port"
}

_node_ports := [port | some port in _all("ServicePort"); port.value.nodePort != 0]

_balancer_fields := ["allocateLoadBalancerNodePorts", "loadBalancerClass", "loadBalancerSourceRanges"]

_forbidden_by_type := {
	"ClusterIP": _balancer_fields,
	"ExternalName": array.concat(_balancer_fields, ["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"]),
	"NodePort": _balancer_fields,
}
