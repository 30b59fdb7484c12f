package archlint.rules.platform.pod_security_test

import data.archlint.rules.platform.pod_security

test_refuses_the_host_network if {
	given := _pod({"hostNetwork": true})
	some finding in pod_security.findings with input as given with data.profile as _profile
	finding.path == ["spec", "hostNetwork"]
}

test_admits_a_plain_pod if {
	given := _pod({"containers": [{"name": "main"}]})
	pod_security.findings == set() with input as given with data.profile as _profile
}

_profile := {"name": "prod", "admission": {"podSecurity": {"enforce": "baseline"}}}

_pod(spec) := {
	"object": {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}},
	"namespace": "default",
	"workload": {"path": ["spec"], "pod": {"spec": spec}},
}
