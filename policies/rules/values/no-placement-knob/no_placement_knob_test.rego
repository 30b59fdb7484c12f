package archlint.rules.values.no_placement_knob_test

import data.archlint.rules.values.no_placement_knob as rule

_taint := {{"path": ["spec"], "remedies": [{"action": "tolerate", "tolerations": []}]}}

_pod(tolerations) := {
	"object": {"kind": "Pod", "metadata": {"name": "web"}},
	"workload": {
		"path": ["spec"],
		"pod": {"spec": {}},
		"knobs": {"nodeSelector": ["nodeSelector"], "tolerations": tolerations, "affinity": []},
	},
}

test_fires_only_when_a_probe_found_no_value[name] if {
	some name, [given, wanted] in {
		"no value reaches the field": [_pod([]), {"tolerations"}],
		"a value reaches it": [_pod(["tolerations"]), set()],
		"a test hook": [object.union(_pod([]), {"hook": {"events": ["test"]}}), set()],
		"no probe": [json.remove(_pod([]), ["workload/knobs"]), set()],
	}

	findings := rule.findings with input as given
		with data.profile as {"name": "prod"}
		with data.archlint.lib.all_rules.placement_findings as _taint

	{finding.key | some finding in findings} == wanted
}
