package archlint.rules.fields.non_root_conflict_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.fields.non_root_conflict as rule

test_root if {
	some finding in _findings(0)
	endswith(finding.message, "its runAsUser is 0")
}

test_another_user if count(_findings(1000)) == 0

_findings(user) := findings if {
	container := {"name": "app", "securityContext": {"runAsUser": user}}
	spec := {"securityContext": {"runAsNonRoot": true}, "containers": [container]}
	findings := rule.findings with input as fixtures.workload(spec, {}) with data.profile as fixtures.profile([{}])
}
