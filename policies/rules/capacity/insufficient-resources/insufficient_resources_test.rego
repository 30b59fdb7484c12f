package archlint.rules.capacity.insufficient_resources_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.capacity.insufficient_resources as rule

test_points_at_the_largest_amount if {
	some finding in _findings("2001m")
	finding.path == ["spec", "containers", 0, "resources", "limits", "cpu"]
}

test_accepts_an_exact_fit if _findings(2) == set()

_findings(cpu) := found if {
	profile := fixtures.profile([{"allocatable": {"cpu": "2"}}])
	call := fixtures.workload({"containers": [{"name": "app", "image": "app:1", "resources": {"limits": {"cpu": cpu}}}]}, {})
	found := rule.findings with input as call with data.profile as profile
}
