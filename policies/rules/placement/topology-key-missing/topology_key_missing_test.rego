package archlint.rules.placement.topology_key_missing_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.placement.topology_key_missing as rule

test_offers_a_soft_constraint if {
	some finding in rule.findings with input as _input with data.profile as _profile([])
	finding.remedies[0].value == "ScheduleAnyway"
}

test_accepts_zoned_nodes if {
	rule.findings == set() with input as _input with data.profile as _profile(["z1"])
}

_input := fixtures.workload(
	{"topologySpreadConstraints": [{
		"topologyKey": "topology.kubernetes.io/zone",
		"whenUnsatisfiable": "DoNotSchedule",
		"maxSkew": 1,
	}]},
	{},
)

_profile(zones) := fixtures.profile([{"zones": zones}])
