package archlint.rules.fields.missing_reference_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.fields.missing_reference as rule

test_account_that_comes_after_the_hook if {
	some finding in _findings({})
	finding.key == "ServiceAccount/migrate"
}

test_account_in_a_lighter_hook if count(_findings({"hook": {"events": ["pre-install"], "weight": -1}})) == 0

_findings(made) := findings if {
	given := object.union(fixtures.workload({"serviceAccountName": "migrate"}, {"controller": "job"}), {
		"object": {"apiVersion": "batch/v1", "kind": "Job"},
		"namespace": "default",
		"hook": {"events": ["pre-install"], "weight": 0},
	})
	findings := rule.findings with input as given
		with data.profile as fixtures.profile([{}])
		with data.release as {"timings": {"ServiceAccount/default/migrate": [made]}}
}
