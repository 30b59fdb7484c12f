package archlint.rules.team.hook_needs_new_node_test

import data.archlint.rules.team.hook_needs_new_node as rule

web := {"name": "web", "controller": "replicated", "placement": {"pools": ["arm"]}}

hook_on(pools) := {
	"kind": "Job",
	"namespace": "default",
	"name": "migrate",
	"controller": "job",
	"hook": {"events": ["pre-upgrade"]},
	"path": ["spec", "template", "spec"],
	"placement": {"pools": pools},
}

test_a_hook_alone_on_its_pool_is_reported if {
	findings := rule.release_findings with input as {"workloads": [web, hook_on(["x86"])]}

	{finding.object.name | some finding in findings} == {"migrate"}
}

test_a_hook_that_can_share_a_pool_is_not if {
	findings := rule.release_findings with input as {"workloads": [web, hook_on(["x86", "arm"])]}

	findings == set()
}
