package archlint.rules.images.image_unverified_test

import data.archlint.lib.image_fixtures_test as given
import data.archlint.rules.images.image_unverified as rule

test_folds_by_registry_and_reason if {
	findings := rule.findings with input as given.pod(_unknown, {}) with data.profile as given.cluster
	[finding.cause | some finding in findings] == ["unverified example.com: no answer"]
}

test_is_quiet_on_a_known_image if {
	findings := rule.findings with input as given.pod(given.x86_image, {}) with data.profile as given.cluster
	count(findings) == 0
}

_unknown := {"status": "unverified", "reason": "no answer"}
