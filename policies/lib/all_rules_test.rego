package archlint.lib.all_rules_test

import data.archlint.lib.all_rules
import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.placement.needs_scale_up

test_a_placement_rule_calls_for_a_value if {
	findings := all_rules.placement_findings with input as fixtures.workload({}, {})
		with data.profile as fixtures.profile([{"taints": [fixtures.taint]}])

	[finding.label | some finding in findings] == ["no toleration for gpu:NoSchedule"]
}

test_unless_it_opts_out if {
	[own, gathered] := [needs_scale_up.findings, all_rules.placement_findings] with input as fixtures.workload({}, {})
		with data.profile as fixtures.profile([{"nodes": {"min": 0, "max": 2}}])

	[count(own), count(gathered)] == [1, 0]
}
