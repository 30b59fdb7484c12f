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

test_a_name_that_only_the_stand_in_release_makes_too_long[name] if {
	some name, [kind, prefix, length, helm, wanted] in {
		"a Service": ["Service", "release-name-", 65, true, "at most 10 characters"],
		"a CronJob": ["CronJob", "release-name-", 53, true, "at most 11 characters"],
		"too long under any name": ["Service", "release-name-", 75, true, "Write up to 63"],
		"a release with a name": ["Service", "my-release-name-", 65, true, "Write up to 63"],
		"misspelled as well": ["Service", "release-name_", 65, true, "Write up to 63"],
		"a manifest": ["CronJob", "release-name-", 53, false, "Shorten it to 52"],
	}

	text := concat("", array.concat([prefix], ["a" | some _ in numbers.range(count(prefix) + 1, length)]))
	named := {"apiVersion": "v1", "kind": kind, "metadata": {"name": text}}
	decoded := {"stored": {"object": named}, "places": {}, "faults": []}
	given := {"object": named, "api": {"served": "built-in"}, "decoded": decoded}
	some finding in rule.findings with input as given with data.profile as _profile with data.release.helm as helm
	contains(finding.advice, wanted)
	contains(finding.message, "may be refused") == startswith(wanted, "at most")
}

_profile := {"name": "prod"}

_service(type) := {"object": service, "api": {"served": "built-in"}, "decoded": decoded} if {
	spec := {"type": type, "ports": [{"port": 80, "nodePort": 31080}]}
	service := {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}, "spec": spec}
	places := {"ServiceSpec": [["object", "spec"]], "ServicePort": [["object", "spec", "ports", 0]]}
	decoded := {"stored": {"object": service}, "places": places, "faults": []}
}
