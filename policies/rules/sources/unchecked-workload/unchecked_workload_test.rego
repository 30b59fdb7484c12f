package archlint.rules.sources.unchecked_workload_test

import data.archlint.rules.sources.unchecked_workload as rule

_template := {"template": "templates/job.yaml", "switches": ["job.enabled"], "inSubchart": false, "isTest": false}

test_names_what_hides_a_template if {
	source := {"rendersWorkloads": true, "workloadTemplates": [_template]}
	some finding in rule.source_findings with input as {"source": source}

	finding.message == "A pod in templates/job.yaml was not checked: it depends on job.enabled"
}

test_leaves_a_chart_without_any_render_to_another_rule if {
	source := {"rendersWorkloads": false, "workloadTemplates": [_template]}
	count(rule.source_findings) == 0 with input as {"source": source}
}

test_a_custom_resource_with_containers[api_version] if {
	some api_version, wanted in {"example.com/v1": 1, "kyverno.io/v1": 0, "helm.toolkit.fluxcd.io/v2": 0}
	spec := {"run": {"containers": [{"image": "app:1"}]}}
	resource := {"apiVersion": api_version, "kind": "Crunch", "metadata": {"name": "a"}, "spec": spec}

	count(rule.findings) == wanted with input as {"object": resource}
}
