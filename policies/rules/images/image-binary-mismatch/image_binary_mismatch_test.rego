package archlint.rules.images.image_binary_mismatch_test

import data.archlint.lib.image_fixtures_test as given
import data.archlint.rules.images.image_binary_mismatch as rule

test_fires_on_an_x86_program_in_the_arm64_build if {
	findings := rule.findings with input as given.pod(_holding("amd64"), {}) with data.profile as given.cluster
	[object.get(finding, "level", "as the rule") | some finding in findings] == ["as the rule"]
}

test_is_quiet_on_the_right_program if {
	findings := rule.findings with input as given.pod(_holding("arm64"), {}) with data.profile as given.cluster
	count(findings) == 0
}

_holding(arch) := object.union(
	given.multi_arch_image,
	{"executables": [{"platform": given.arm64, "path": "/app", "arch": arch}]},
)
