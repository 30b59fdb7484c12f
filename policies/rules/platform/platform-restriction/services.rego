package archlint.rules.platform.platform_restriction

import data.archlint.lib.fields
import data.archlint.lib.words

refusals contains refusal if {
	_is("", {"Service"})
	count(data.profile.admission) > 0
	some refusal in _service_refusals
}

_service_refusals contains refusal if {
	data.profile.admission.externalIPs
	count(fields.list(input.object, ["spec", "externalIPs"])) > 0
	refusal := {
		"by": "externalIPs",
		"key": "external-ips",
		"reason": "it sets externalIPs",
		"path": ["spec", "externalIPs"],
		"advice": "Remove externalIPs, and expose the Service with type LoadBalancer or an Ingress.",
	}
}

_service_refusals contains refusal if {
	some address in data.profile.admission.serviceAddresses.addresses
	paths := {["spec", field] |
		some field in ["clusterIP", "clusterIPs", "externalIPs", "loadBalancerIP"]
		address in array.flatten([input.object.spec[field]])
	}
	refusal := {
		"by": "serviceAddresses",
		"key": $"address:{address}",
		"reason": $"it takes the address {address}, which is the platform's own",
		"path": min(paths),
		"advice": "Choose another address, or leave it out.",
	}
}

_service_refusals contains refusal if {
	data.profile.admission.sharedServiceSelectors
	count(_rivals) > 0
	refusal := _shared_selector($"{_naming(_rivals)} the same selector and a port in common")
}

# The published policy refuses any equal selectors, but only those that clash have been seen refused.
_service_refusals contains refusal if {
	data.profile.admission.sharedServiceSelectors
	count(_twins) > 0
	count(_rivals) == 0
	refusal := object.union(_shared_selector($"{_naming(_twins)} the same selector"), {"unsure": true})
}

_shared_selector(reason) := {
	"by": "sharedServiceSelectors",
	"key": "shared-selector",
	"reason": reason,
	"path": ["spec", "selector"],
	"label": "not unique in the namespace",
	"advice": "Merge the Services, or add a label to the pods and to one selector.",
}

_naming(services) := $"it and {words.list(shown)} have" if {
	shown := [$"Service {service.name}" | some service in array.slice(services, 0, 3)]
}

_alike := data.release.services[input.namespace][concat(",", sort(pairs))] if {
	pairs := [$"{key}={fields.as_text(value)}" | some key, value in fields.map(input.object, ["spec", "selector"])]
}

# The first of its kind is admitted, so only the later ones are refused.
_twins := array.slice(_alike, 0, min({i | some i, service in _alike; service.name == input.object.metadata.name}))

_rivals := [twin |
	not input.object.spec.clusterIP == "None"
	own := _ports(input.object.spec)
	some twin in _twins
	not twin.headless
	count(own & _ports(twin)) > 0
]

_ports(service) := {[fields.text(port, "port"), object.get({"": "TCP"}, protocol, protocol)] |
	some port in fields.list(service, "ports")
	protocol := fields.text(port, "protocol")
}
