package archlint.rules.images.image_platform_mismatch_test

import data.archlint.lib.image_fixtures_test as given
import data.archlint.rules.images.image_platform_mismatch as rule

test_offers_the_selector_that_avoids_the_failing_nodes if {
	findings := rule.findings with input as given.pod(given.x86_image, {}) with data.profile as given.cluster
	[finding.remedies | some finding in findings] == [[{"action": "select", "labels": given.pinned.nodeSelector}]]
}

test_is_quiet_behind_a_pin if {
	findings := rule.findings with input as given.pod(given.x86_image, given.pinned) with data.profile as given.cluster
	count(findings) == 0
}
