package archlint.rules.sources.nothing_rendered_test

import data.archlint.rules.sources.nothing_rendered as rule

_template := {"template": "templates/web.yaml", "file": "/web/templates/web.yaml", "line": 3, "switches": ["db.url"]}

test_names_the_value_that_switches_the_workload_on if {
	source := {"name": "web", "rendersWorkloads": false, "workloadTemplates": [_template]}
	some finding in rule.source_findings with input as {"source": source}

	finding.details == ["templates/web.yaml depends on db.url"]
	finding.subject == {"file": "/web/templates/web.yaml", "line": 3}
}

test_a_notice_where_only_exploring_finds_a_workload if {
	source := {"name": "web", "rendersWorkloads": true, "workloadTemplates": [], "dormantTemplates": [_template]}
	some finding in rule.source_findings with input as {"source": source}

	finding.level == "notice"
	finding.details == ["templates/web.yaml depends on db.url"]
}

test_quiet_once_a_workload_is_rendered if {
	source := {"name": "web", "rendersWorkloads": true, "workloadTemplates": [_template]}
	count(rule.source_findings) == 0 with input as {"source": source}
}

test_quiet_for_a_chart_without_workloads if {
	source := {"name": "crds", "rendersWorkloads": false, "workloadTemplates": []}
	count(rule.source_findings) == 0 with input as {"source": source}
}
