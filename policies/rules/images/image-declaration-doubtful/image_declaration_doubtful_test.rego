package archlint.rules.images.image_declaration_doubtful_test

import data.archlint.lib.image_fixtures_test as given
import data.archlint.rules.images.image_declaration_doubtful as rule

test_warns_where_the_pod_can_reach_the_platform if {
	findings := rule.findings with input as given.pod(_released([given.amd64]), {}) with data.profile as given.cluster
	[object.get(finding, "level", "warning") | some finding in findings] == ["warning"]
}

test_is_a_notice_for_a_pinned_pod if {
	pod := given.pod(_released([given.amd64]), given.pinned)
	findings := rule.findings with input as pod with data.profile as given.cluster
	[finding.level | some finding in findings] == ["notice"]
}

test_is_quiet_where_the_release_has_every_platform if {
	pod := given.pod(_released([given.amd64, given.arm64]), {})
	findings := rule.findings with input as pod with data.profile as given.cluster
	count(findings) == 0
}

_released(platforms) := object.union(given.multi_arch_image, {
	"origin": "declared",
	"declaration": {"pattern": "*", "platforms": given.multi_arch_image.platforms, "location": {"file": "c.yaml"}},
	"newestRelease": {"tag": "0.9.0", "platforms": platforms},
})
