package archlint.lib.validity

# RBAC, and the rules of admission webhooks.

_object_faults contains _missing(node, field) if {
	some node in _all("PolicyRule")
	not _has(node, "nonResourceURLs")
	some field in ["apiGroups", "resources"]
	not _has(node, field)
}

_object_faults contains _refusal(node, ["nonResourceURLs"], problem, advice) if {
	some node in _all("PolicyRule")
	_has(node, "nonResourceURLs")
	problem := array.concat(
		["is set in a Role" | _kind == "Role"],
		[$"is set beside {field}" | some field in ["resources", "apiGroups", "resourceNames"]; _has(node, field)],
	)[0]
	advice := "Give them a rule of their own in a ClusterRole."
}

_object_faults contains _unsupported(node, ["kind"], choices) if {
	choices := array.concat(["ClusterRole"], ["Role" | _kind == "RoleBinding"])
	some node in _all("RoleRef")
	_has(node, "kind")
	not node.value.kind in choices
}

_object_faults contains _needed(node, "namespace", "a ClusterRoleBinding") if {
	_kind == "ClusterRoleBinding"
	some node in _all("Subject")
	node.value.kind == "ServiceAccount"
	not _has(node, "namespace")
}

_object_faults contains _misspelled(node, ["name"], node.value.name, "Name") if {
	some node in _all("Subject")
	node.value.kind == "ServiceAccount"
	_has(node, "name")
	not _spells("Name", node.value.name)
}

_object_faults contains _replacing(_refusal(node, ["apiGroup"], problem, $"Write {_quoted(group)}."), group) if {
	some node in _all("Subject")
	group := {"ServiceAccount": "", "User": _rbac_group, "Group": _rbac_group}[node.value.kind]
	not _text(node, "apiGroup") in {"", group}
	problem := $"is {_quoted(node.value.apiGroup)}, which is not the group of a {node.value.kind}"
}

_object_faults contains _refusal(node, [field], "has * beside other entries", "Keep * alone.") if {
	some node in _all_of(["NamedRuleWithOperations", "RuleWithOperations"])
	some field in ["apiGroups", "apiVersions", "operations"]
	"*" in node.value[field]
	count(node.value[field]) > 1
}

_object_faults contains _refusal(node, [field, i], "is empty", "Name one, or write *.") if {
	some node in _all_of(["NamedRuleWithOperations", "RuleWithOperations"])
	some field in ["apiVersions", "resources"]
	some i, "" in node.value[field]
}

_object_faults contains _refusal(node, ["resources"], $"has {wildcard} beside what it covers", advice) if {
	some node in _all_of(["NamedRuleWithOperations", "RuleWithOperations"])
	wildcard := _needless_beside(node.value.resources)
	advice := $"Keep {wildcard} alone."
}

_object_faults contains _refusal(node, ["admissionReviewVersions"], "has neither v1 nor v1beta1", "Add v1.") if {
	some node in _all_of(["MutatingWebhook", "ValidatingWebhook"])
	_has(node, "admissionReviewVersions")
	count({name | some name in node.value.admissionReviewVersions} & {"v1", "v1beta1", null}) == 0
}

_object_faults contains _forbidden(node, "insecureSkipTLSVerify", "a caBundle") if {
	some node in _all("APIServiceSpec")
	node.value.insecureSkipTLSVerify == true
	_has(node, "caBundle")
}

_rbac_group := "rbac.authorization.k8s.io"

# Of the resources that have no subresource, the server looks only at the last.
_needless_beside(resources) := "*/*" if {
	"*/*" in resources
	count(resources) > 1
} else := "*" if {
	"*" in resources
	_last([name | some name in resources; contains(name, "/") == false]) != "*"
}
