package archlint.rules.sources.unchecked_release_test

import data.archlint.rules.sources.unchecked_release as rule

test_names_the_release_and_the_reason if {
	gap := {"reason": "it needs a plugin", "file": "a.yaml", "line": 3}
	source := {"name": "Application/argocd/web", "unchecked": [gap]}
	some finding in rule.source_findings with input as {"source": source}

	finding.message == "Application/argocd/web was not checked: it needs a plugin"
	finding.subject == {"file": "a.yaml", "line": 3}
}
