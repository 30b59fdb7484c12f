package archlint.rules.capacity.release_does_not_fit_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.capacity.release_does_not_fit as rule

test_blames_the_largest_claimant if {
	some finding in rule.release_findings with input.workloads as _input(2) with data.profile as _profile
	finding.object.name == "large"
}

test_accepts_one_port_on_each_node if {
	rule.release_findings == set() with input.workloads as _input(1) with data.profile as _profile
}

_input(replicas) := [_listening("large", replicas), _listening("small", 1)]

_profile := fixtures.profile([{}])

_listening(name, replicas) := {
	"kind": "Deployment",
	"name": name,
	"controller": "replicated",
	"replicas": replicas,
	"path": ["spec"],
	"placement": {"verdict": "fits"},
	"claims": {"amounts": {"host port 80/TCP": 1}, "pools": ["main"]},
}
