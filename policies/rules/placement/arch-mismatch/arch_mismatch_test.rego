package archlint.rules.placement.arch_mismatch_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.placement.arch_mismatch as rule

test_offers_to_lift_or_change_the_pin if {
	some finding in _findings("amd64")
	path := ["spec", "nodeSelector", "kubernetes.io/arch"]
	finding.remedies == [{"action": "remove", "path": path}, {"action": "set", "path": path, "value": "arm64"}]
}

test_accepts_the_arch_of_the_nodes if _findings("arm64") == set()

_findings(arch) := found if {
	profile := fixtures.profile([{}])
	call := fixtures.workload({"nodeSelector": {"kubernetes.io/arch": arch}}, {})
	found := rule.findings with input as call with data.profile as profile
}
