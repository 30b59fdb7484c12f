package archlint.rules.placement.topology_key_missing_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.placement.topology_key_missing as rule

test_offers_a_soft_constraint if {
	some finding in _findings([])
	finding.remedies[0].value == "ScheduleAnyway"
}

test_accepts_zoned_nodes if _findings(["z1"]) == set()

_findings(zones) := found if {
	profile := fixtures.profile([{"zones": zones}])
	call := fixtures.workload(
		{"topologySpreadConstraints": [{
			"topologyKey": "topology.kubernetes.io/zone",
			"whenUnsatisfiable": "DoNotSchedule",
			"maxSkew": 1,
		}]},
		{},
	)
	found := rule.findings with input as call with data.profile as profile
}
