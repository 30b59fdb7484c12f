package archlint.rules.images.image_arm32_only_test

import data.archlint.lib.image_fixtures_test as given
import data.archlint.rules.images.image_arm32_only as rule

test_fires_on_a_32_bit_fallback if {
	findings := rule.findings with input as given.pod(_narrow, {}) with data.profile as given.cluster
	count(findings) == 1
}

test_is_quiet_with_an_arm64_build if {
	findings := rule.findings with input as given.pod(given.multi_arch_image, {}) with data.profile as given.cluster
	count(findings) == 0
}

_narrow := {"status": "known", "platforms": [given.amd64, {"os": "linux", "arch": "arm", "variant": "v7"}]}
