package archlint.rules.capacity.insufficient_resources_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.capacity.insufficient_resources as rule

test_points_at_the_largest_amount if {
	some finding in rule.findings with input as _input("2001m") with data.profile as _profile
	finding.path == ["spec", "containers", 0, "resources", "limits", "cpu"]
}

test_accepts_an_exact_fit if {
	rule.findings == set() with input as _input(2) with data.profile as _profile
}

_input(cpu) := fixtures.workload(
	{"containers": [{
		"name": "app",
		"image": "app:1",
		"resources": {"limits": {"cpu": cpu}},
	}]},
	{},
)

_profile := fixtures.profile([{"allocatable": {"cpu": "2"}}])
