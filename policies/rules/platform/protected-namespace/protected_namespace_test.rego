package archlint.rules.platform.protected_namespace_test

import data.archlint.rules.platform.protected_namespace

test_refuses_a_role if {
	given := _object("Role")
	some finding in protected_namespace.findings with input as given with data.profile as _profile
	finding.rejects
}

test_admits_a_cluster_role if {
	given := _object("ClusterRole")
	protected_namespace.findings == set() with input as given with data.profile as _profile
}

_profile := {"name": "prod", "admission": {"protectedNamespaces": {"names": ["kube-system"]}}}

_object(kind) := {
	"object": {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": kind, "metadata": {"name": "leader"}},
	"namespace": "kube-system",
}
