package archlint.rules.values.no_placement_knob_test

import data.archlint.rules.values.no_placement_knob as rule

_taint := {{"remedies": [{"action": "tolerate", "tolerations": []}]}}

_pod(tolerations) := {
	"object": {"kind": "Pod", "metadata": {"name": "web"}},
	"workload": {
		"path": ["spec"],
		"pod": {"spec": {}},
		"knobs": {"nodeSelector": ["nodeSelector"], "tolerations": tolerations, "affinity": []},
	},
}

_keys(given) := {finding.key | some finding in findings} if {
	findings := rule.findings with input as given
		with data.profile as {"name": "prod"}
		with rule._causes as _taint
}

test_fires_when_no_value_reaches_the_field if _keys(_pod([])) == {"tolerations"}

test_quiet_when_one_does if _keys(_pod(["tolerations"])) == set()

test_quiet_on_a_test_hook if _keys(object.union(_pod([]), {"hook": {"events": ["test"]}})) == set()

test_quiet_without_a_probe if _keys(json.remove(_pod([]), ["workload/knobs"])) == set()
