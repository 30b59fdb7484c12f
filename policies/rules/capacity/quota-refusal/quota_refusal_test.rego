package archlint.rules.capacity.quota_refusal_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.capacity.quota_refusal as rule

test_container_without_the_request_that_a_quota_counts if count(_findings({})) == 1

test_container_within_the_quota if count(_findings({"requests": {"cpu": "500m"}})) == 0

_findings(resources) := findings if {
	workload := fixtures.workload({"containers": [{"name": "app", "resources": resources}]}, {})
	release := {"quotas": {"default": {"budget": {"hard": {"requests.cpu": "1"}}}}}
	findings := rule.findings with input as object.union(workload, {"namespace": "default"})
		with data.profile as fixtures.profile([{}])
		with data.release as release
}
