package archlint.rules.placement.arch_mismatch_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.placement.arch_mismatch as rule

test_offers_to_lift_or_change_the_pin if {
	some finding in rule.findings with input as _input("amd64") with data.profile as _profile
	path := ["spec", "nodeSelector", "kubernetes.io/arch"]
	finding.remedies == [{"action": "remove", "path": path}, {"action": "set", "path": path, "value": "arm64"}]
}

test_accepts_the_arch_of_the_nodes if {
	rule.findings == set() with input as _input("arm64") with data.profile as _profile
}

_input(arch) := fixtures.workload({"nodeSelector": {"kubernetes.io/arch": arch}}, {})

_profile := fixtures.profile([{}])
