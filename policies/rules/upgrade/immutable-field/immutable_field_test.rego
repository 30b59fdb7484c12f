package archlint.rules.upgrade.immutable_field_test

import data.archlint.rules.upgrade.immutable_field as rule

test_changed_field_is_named_with_both_values if {
	some finding in _findings("v1", "Secret", {"type": "a"}, {"type": "b"})
	finding.details == [`type was "a", and is now "b".`]
}

test_stated_default_is_no_change if count(_findings("v1", "Secret", {}, {"type": "Opaque"})) == 0

test_custom_kind_of_the_same_name if count(_findings("example.com/v1", "Secret", {"type": "a"}, {"type": "b"})) == 0

test_class_that_may_be_the_default if {
	some finding in _findings("v1", "PersistentVolumeClaim", {}, {"spec": {"storageClassName": "fast"}})
	finding.level == "warning"
}

test_class_that_is_the_default if {
	claim := {"spec": {"storageClassName": "fast"}}
	findings := _findings("v1", "PersistentVolumeClaim", {}, claim) with data.profile as {"defaultStorageClass": "fast"}
	count(findings) == 0
}

test_deleting_is_advised_only_where_the_claims_stay[policy] if {
	some policy, advised in {"Retain": true, "Delete": false}
	old := {"selector": {"matchLabels": {"app": "a"}}, "persistentVolumeClaimRetentionPolicy": {"whenDeleted": policy}}
	new := {"selector": {"matchLabels": {"app": "b"}}}
	some finding in _findings("apps/v1", "StatefulSet", {"spec": old}, {"spec": new})
	contains(finding.advice, "kubectl delete") == advised
}

_findings(api_version, kind, old, new) := findings if {
	head := {"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}}
	update := {"from": object.union(head, old), "to": object.union(head, new), "unknown": [], "lookedUp": []}
	findings := rule.findings with input as {"object": update.to, "update": update}
		with data.release as {"previous": {"from": "1.0.0", "announced": false}}
}
