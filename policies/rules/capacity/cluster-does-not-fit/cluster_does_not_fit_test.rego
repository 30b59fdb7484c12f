package archlint.rules.capacity.cluster_does_not_fit_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.capacity.cluster_does_not_fit as rule

test_names_the_demands_that_compete if {
	some finding in _findings([_demand(3, 2, ["a"]), _demand(1, 3, ["a"]), _demand(1, 1, ["b"])])
	[finding.key, finding.among, finding.excess.amount] == ["cpu on a", [0, 1], 1000]
}

test_accepts_pools_that_are_just_full if _findings([_demand(3, 2, ["a"]), _demand(1, 2, ["a"])]) == set()

test_adds_up_sets_of_pools_that_overlap if {
	demands := [_demand(4, 4, ["a", "b"]), _demand(4, 3, ["b", "c"]), _demand(1, 1, ["c", "d"])]
	{finding.key | some finding in _findings(demands)} == {"cpu on a, b and c"}
}

test_only_warns_where_unknown_values_tip_it if {
	some finding in _findings([_demand(3, 2, ["a"]), object.union(_demand(3, 1, ["a"]), {"unsure": true})])
	finding.level == "warning"
}

_demand(cores, pods, pools) := {"amount": cores * 1000, "pods": pods, "daemon": false, "pools": pools}

_findings(demands) := findings if {
	profile := fixtures.profile([{"name": name, "allocatable": {"cpu": "4"}} | some name in ["a", "b", "c", "d"]])
	facts := {"name": "prod", "resource": "cpu", "demands": demands}
	findings := rule.cluster_findings with input.cluster as facts with data.profile as profile
}
