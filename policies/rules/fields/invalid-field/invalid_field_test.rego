package archlint.rules.fields.invalid_field_test

import data.archlint.rules.fields.invalid_field as rule

test_node_port_on_a_cluster_ip if {
	some finding in rule.findings with input as _service("ClusterIP") with data.profile as _profile
	finding.path == ["spec", "ports", 0, "nodePort"]
}

test_node_port_in_range if count(rule.findings) == 0 with input as _service("NodePort") with data.profile as _profile

test_node_port_outside_the_profiles_range if {
	profile := object.union(_profile, {"nodePorts": {"min": 80, "max": 443}})
	count(rule.findings) == 1 with input as _service("NodePort") with data.profile as profile
}

_profile := {"name": "prod"}

_service(type) := {"object": service, "api": {"served": "built-in"}, "decoded": decoded} if {
	spec := {"type": type, "ports": [{"port": 80, "nodePort": 31080}]}
	service := {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}, "spec": spec}
	places := {"ServiceSpec": [["object", "spec"]], "ServicePort": [["object", "spec", "ports", 0]]}
	decoded := {"stored": {"object": service}, "places": places, "faults": []}
}
