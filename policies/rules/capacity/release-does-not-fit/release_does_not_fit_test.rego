package archlint.rules.capacity.release_does_not_fit_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.capacity.release_does_not_fit as rule

test_blames_the_largest_claimant if {
	some finding in _findings(2)
	finding.object.name == "large"
}

test_accepts_one_port_on_each_node if _findings(1) == set()

_findings(replicas) := found if {
	profile := fixtures.profile([{}])
	workloads := [_listening("large", replicas), _listening("small", 1)]
	found := rule.release_findings with input.workloads as workloads with data.profile as profile
}

_listening(name, replicas) := {
	"kind": "Deployment",
	"name": name,
	"controller": "replicated",
	"replicas": replicas,
	"path": ["spec"],
	"placement": {"verdict": "fits"},
	"claims": {"amounts": {"host port 80/TCP": 1}, "pools": ["main"]},
}
