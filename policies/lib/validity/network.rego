package archlint.lib.validity

# Ingresses, network policies and endpoints.

_object_faults contains fault if {
	input.object.kind in {"EndpointSlice", "Endpoints", "Ingress", "NetworkPolicy"}
	some fault in _network_faults
}

_network_faults contains _needed(node, "rules", "an Ingress with no defaultBackend") if {
	some node in _all("IngressSpec")
	not _has(node, "rules")
	not node.value.defaultBackend
	not _has_stray(node)
}

_network_faults contains _refusal(node, ["ingressClassName"], problem, "Remove the annotation.") if {
	some node in _all("IngressSpec")
	annotated := _metadata.value.annotations["kubernetes.io/ingress.class"]
	is_string(annotated)
	node.value.ingressClassName != annotated
	problem := "differs from the annotation kubernetes.io/ingress.class"
}

_network_faults contains _refusal(node, ["path"], problem, "Start it with a slash.") if {
	some node in _all("HTTPIngressPath")
	path := _text(node, "path")
	[path, node.value.pathType] != ["", "ImplementationSpecific"]
	not startswith(path, "/")
	problem := $"is {_quoted(path)}, which is not an absolute path"
}

_network_faults contains _refusal(node, ["path"], problem, "Remove that, or use ImplementationSpecific.") if {
	some node in _all("HTTPIngressPath")
	node.value.pathType in {"Exact", "Prefix"}
	path := replace($"{node.value.path}$", ".$", "./")
	part := [each | some each in ["//", "/./", "/../", "%2f", "%2F"]; contains(path, each)][0]
	problem := $"holds {part}, which pathType {node.value.pathType} forbids"
}

_network_faults contains _refusal(node, ["number"], "is missing, and so is the port's name", "Set one of the two.") if {
	some node in _all("ServiceBackendPort")
	not _has(node, "name")
	object.get(node.value, "number", 0) == 0
}

_network_faults contains _forbidden(node, "name", "a port number") if {
	some node in _all("ServiceBackendPort")
	_has(node, "name")
	node.value.number != 0
}

_network_faults contains _refusal(node, [], "names no peer", advice) if {
	some node in _all("NetworkPolicyPeer")
	count(node.value) == 0
	not _has_stray(node)
	advice := "Give it a podSelector, a namespaceSelector or an ipBlock."
}

_network_faults contains _refusal(node, ["ipBlock"], "is set beside a selector", "Make it an item of its own.") if {
	some node in _all("NetworkPolicyPeer")
	node.value.ipBlock
	count(node.value) > 1
}

_network_faults contains _refusal(node, ["endPort"], "needs a numeric port that is not above it", advice) if {
	some node in _all("NetworkPolicyPort")
	is_number(node.value.endPort)

	# Any text sorts above every number.
	object.get(node.value, "port", "") > node.value.endPort
	advice := "Set port to the first of the range."
}

_network_faults contains _refusal(node, ["except", i], problem, "Name a part of the cidr, or remove it.") if {
	some node in _all("IPBlock")
	_is_range(node.value.cidr)
	some i, range in node.value.except
	_is_range(range)
	not _is_inside(range, node.value.cidr)
	problem := $"is {_quoted(range)}, which is not inside {node.value.cidr}"
}

_network_faults contains _refusal(node, ["policyTypes"], "has more than two entries", "Name each type once.") if {
	some node in _all("NetworkPolicySpec")
	count(node.value.policyTypes) > 2
}

_network_faults contains _missing(node, "addresses") if {
	some node in _all("EndpointSubset")
	not _has(node, "addresses")
	not _has(node, "notReadyAddresses")
}

_network_faults contains _misspelled(node, ["addresses", i], address, "Address") if {
	input.decoded.stored.object.addressType in {"IPv4", "IPv6"}
	some node in _all("Endpoint")
	some i, address in node.value.addresses
	is_string(address)
	not _is_address(address)
}

_is_inside(part, whole) if {
	part != whole
	net.cidr_contains(whole, part)
}
