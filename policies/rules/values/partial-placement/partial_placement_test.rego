package archlint.rules.values.partial_placement_test

import data.archlint.rules.values.partial_placement as rule

_counts(taking, others) := {"all": taking + others, "taking": taking, "asFallback": 0}

_gap := {
	"object": "Deployment c",
	"controller": "replicated",
	"tolerations": [],
	"selects": [],
	"isSingle": false,
	"field": "tolerations",
	"takes": [],
	"pods": {"replicated": _counts(2, 1)},
	"examples": ["a.tolerations"],
	"missed": [],
	"evidence": 0,
}

_with_own(breadth) := {
	"takes": ["c.tolerations"],
	"missed": [{"name": "wide", "breadth": breadth, "pods": _gap.pods, "siblings": [], "evidence": 1}],
}

_one_of_two(breadth, key) := {
	"selects": [key],
	"pods": {"replicated": _counts(1, 1)},
	"missed": [{"name": "wide", "breadth": breadth, "pods": {"replicated": _counts(1, 1)}, "siblings": [], "evidence": 1}],
}

test_fires_where_the_pod_is_the_odd_one_out[name] if {
	some name, [facts, wanted] in {
		"most take a value": [{}, 1],
		"few take one": [{"pods": {"replicated": _counts(1, 2)}}, 0],
		"it tolerates everything": [{"tolerations": [{"operator": "Exists"}]}, 0],
		"a DaemonSet among Deployments": [{"controller": "daemon", "pods": {"daemon": _counts(0, 1)}}, 0],
		"one pod cannot be spread": [{"field": "topologySpreadConstraints", "isSingle": true}, 0],
		"it has its own, and ignores a global": [_with_own("global"), 1],
		"it has its own, beside the main component's": [_with_own("chart"), 0],
		"one of two selects nodes of its own": [_one_of_two("chart", "tier"), 0],
		"one of two only selects Linux": [_one_of_two("chart", "kubernetes.io/os"), 1],
		"one of two selects nodes of its own, and ignores a global": [_one_of_two("global", "tier"), 1],
	}

	count(rule.source_findings) == wanted with input as {"source": {"placementGaps": [object.union(_gap, facts)]}}
}
