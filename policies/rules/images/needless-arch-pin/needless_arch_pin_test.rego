package archlint.rules.images.needless_arch_pin_test

import data.archlint.lib.image_fixtures_test as given
import data.archlint.rules.images.needless_arch_pin as rule

test_offers_to_remove_the_pin if {
	findings := rule.findings with input as given.pod(given.multi_arch_image, given.pinned)
		with data.profile as given.cluster
	[finding.remedies | some finding in findings] == [[{"action": "remove", "path": _pin}]]
}

test_is_quiet_when_the_image_needs_it if {
	findings := rule.findings with input as given.pod(given.x86_image, given.pinned) with data.profile as given.cluster
	count(findings) == 0
}

_pin := ["spec", "nodeSelector", "kubernetes.io/arch"]
