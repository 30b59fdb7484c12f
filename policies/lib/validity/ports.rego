package archlint.lib.validity

import data.archlint.lib.fields

_host_network if input.workload.pod.spec.hostNetwork == true

# Init containers take turns, so theirs cannot clash.
_ports := [node | some node in _all("ContainerPort"); node.keys[1] == "containers"]

_faults contains fault if {
	_nodes.PodSpec
	some fault in _port_faults
}

_port_faults contains _fault("pods-refused", array.concat(node.keys, ["hostPort"]), problem, "Make them equal.") if {
	_host_network
	some node in _ports
	_host_port(node.value) != node.value.containerPort
	problem := "differs from containerPort, which hostNetwork forbids"
}

_port_faults contains _fault("pods-refused", later.keys, problem, "Give each a port of its own.") if {
	some earlier in _ports
	claim := _claim(earlier.value)
	some later in _ports
	earlier.keys < later.keys
	_claim(later.value) == claim
	problem := $"takes host port {claim.port}, as an earlier port of the pod does"
}

_port_faults contains _refusal(node, ["ports", i, "name"], problem, "Give each port a name of its own.") if {
	some node in _nodes.Container
	some i, name in _repeats([fields.text(port, "name") | some port in node.value.ports])
	problem := $"is {_quoted(name)}, the same as in an earlier port"
}

_claim(port) := {
	"port": _host_port(port),
	"address": fields.text(port, "hostIP"),
	"protocol": replace(fields.text(port, "protocol"), "TCP", ""),
}

_host_port(port) := port.hostPort if {
	port.hostPort > 0
} else := port.containerPort if {
	_host_network
}
