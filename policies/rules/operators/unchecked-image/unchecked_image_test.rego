package archlint.rules.operators.unchecked_image_test

import data.archlint.rules.operators.unchecked_image as rule

test_gives_one_notice_and_counts_what_it_leaves_out if {
	handed := [_handed(number) | some number in numbers.range(1, 10)]
	findings := rule.source_findings with input as {"source": {"handedImages": handed}}
	[[finding.path, finding.details[8]] | some finding in findings] == [[["data", "key1"], "and 2 more"]]
}

test_is_quiet_without_any if {
	findings := rule.source_findings with input as {"source": {"handedImages": []}}
	count(findings) == 0
}

_handed(number) := {
	"reference": $"example.com/worker:{number}",
	"setting": $"key{number}",
	"object": "ConfigMap settings",
	"path": ["data", $"key{number}"],
}
