package archlint.rules.capacity.no_headroom_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.capacity.no_headroom as rule

test_a_pod_on_every_node_has_none_to_spare if {
	some finding in _findings(fixtures.host_port, 2, ["node"], {})
	endswith(finding.message, "has room for 1 of its 2 pods on test once a node of main is lost")
}

test_a_pool_with_no_ceiling_replaces_a_node if {
	profile := json.remove(object.union(fixtures.profile([{}]), {"survive": ["node"]}), ["pools/0/nodes/max"])
	call := fixtures.workload(fixtures.host_port, {"replicas": 2})
	rule.findings == set() with input as call with data.profile as profile
}

test_the_only_node_of_a_zone_may_be_the_one if {
	count(_findings({"nodeSelector": {"topology.kubernetes.io/zone": "a"}}, 1, ["node"], {"zones": ["a", "b"]})) == 1
}

test_a_pool_that_names_no_zone_loses_none if _findings({}, 1, ["zone"], {}) == set()

_findings(spec, replicas, survive, pool) := findings if {
	profile := object.union(fixtures.profile([pool]), {"survive": survive})
	findings := rule.findings with input as fixtures.workload(spec, {"replicas": replicas}) with data.profile as profile
}
