package archlint.rules.capacity.volume_conflict_test

import data.archlint.rules.capacity.volume_conflict as rule

test_mode_that_the_class_lacks if {
	some finding in _findings("ReadWriteMany")
	finding.label == "disk offers ReadWriteOnce"
}

test_mode_that_the_class_offers if count(_findings("ReadWriteOnce")) == 0

_findings(mode) := findings if {
	spec := {"storageClassName": "disk", "accessModes": [mode]}
	claim := {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "data"}, "spec": spec}
	profile := {"name": "test", "storageAccessModes": {"disk": ["ReadWriteOnce"]}}
	findings := rule.findings with input as {"object": claim} with data.profile as profile
}
