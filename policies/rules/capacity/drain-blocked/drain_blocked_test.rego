package archlint.rules.capacity.drain_blocked_test

import data.archlint.rules.capacity.drain_blocked as rule

test_a_percentage_is_rounded_up if {
	count(_findings({"minAvailable": "51%"}, {})) == 1
	count(_findings({"minAvailable": "50%"}, {})) == 0
}

test_an_operator_may_run_more_pods_than_it_shows if {
	count(_findings({"minAvailable": 2}, {"partial": true})) == 0
	count(_findings({"maxUnavailable": 0}, {"partial": true})) == 1
}

test_a_budget_keeps_to_its_namespace if count(_findings({"maxUnavailable": 0}, {"namespace": "other"})) == 0

test_a_hook_is_not_drained if count(_findings({"maxUnavailable": 0}, {"hook": {"events": ["test"]}})) == 0

_findings(spec, changes) := findings if {
	named := {"apiVersion": "policy/v1", "name": "web", "namespace": "shop"}
	budget := object.union(named, {"kind": "PodDisruptionBudget", "spec": object.union(spec, {"selector": {}})})
	workload := object.union_n([named, _deployment, changes])
	findings := rule.release_findings with input as {"disruptionBudgets": [budget], "workloads": [workload]}
}

_deployment := {
	"kind": "Deployment",
	"controller": "replicated",
	"replicas": 2,
	"labels": {},
	"placement": {"verdict": "fits"},
}
