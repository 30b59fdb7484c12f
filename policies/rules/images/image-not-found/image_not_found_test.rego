package archlint.rules.images.image_not_found_test

import data.archlint.lib.image_fixtures_test as given
import data.archlint.rules.images.image_not_found as rule

test_fires_on_a_missing_tag if {
	findings := rule.findings with input as given.pod({"status": "not-found"}, {}) with data.profile as given.cluster
	count(findings) == 1
}

test_is_quiet_when_the_registry_did_not_say if {
	findings := rule.findings with input as given.pod({"status": "unverified"}, {}) with data.profile as given.cluster
	count(findings) == 0
}
