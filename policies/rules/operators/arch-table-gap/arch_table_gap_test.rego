package archlint.rules.operators.arch_table_gap_test

import data.archlint.rules.operators.arch_table_gap as rule

test_missing_arch if {
	given := _input("amd64")
	some finding in rule.source_findings with input as given with data.profile as _profile
	finding.key == "sums/arm64"
}

test_listed_arch if {
	given := _input("arm64")
	count(rule.source_findings) == 0 with input as given with data.profile as _profile
}

_profile := {"name": "prod", "pools": [{"name": "arm", "platforms": [{"os": "linux", "arch": "arm64"}]}]}

_input(arch) := {"source": {"tables": [{"name": "sums", "entries": [{"key": arch, "arch": arch}]}]}}
