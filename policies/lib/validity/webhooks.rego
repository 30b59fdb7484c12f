package archlint.lib.validity

# The rules of admission webhooks and policies.

_object_faults contains fault if {
	startswith(input.object.apiVersion, "admissionregistration.k8s.io/")
	some fault in _webhook_faults
}

_webhook_faults contains _refusal(node, [field], "has * beside other entries", "Keep * alone.") if {
	some node in _all_of(["NamedRuleWithOperations", "RuleWithOperations"])
	some field in ["apiGroups", "apiVersions", "operations"]
	"*" in node.value[field]
	count(node.value[field]) > 1
}

_webhook_faults contains _refusal(node, [field, i], "is empty", "Name one, or write *.") if {
	some node in _all_of(["NamedRuleWithOperations", "RuleWithOperations"])
	some field in ["apiVersions", "resources"]
	some i, "" in node.value[field]
}

_webhook_faults contains _refusal(node, ["resources"], $"has {wildcard} beside resources that it covers", advice) if {
	some node in _all_of(["NamedRuleWithOperations", "RuleWithOperations"])
	wildcard := _needless_beside(node.value.resources)
	advice := $"Keep {wildcard} alone."
}

_webhook_faults contains _refusal(node, ["admissionReviewVersions"], "has neither v1 nor v1beta1", "Add v1.") if {
	some node in _all_of(["MutatingWebhook", "ValidatingWebhook"])
	_has(node, "admissionReviewVersions")
	count({name | some name in node.value.admissionReviewVersions} & {"v1", "v1beta1", null}) == 0
}

# Of the resources that have no subresource, the server looks only at the last.
_needless_beside(resources) := "*/*" if {
	"*/*" in resources
	count(resources) > 1
} else := "*" if {
	"*" in resources
	_last([name | some name in resources; contains(name, "/") == false]) != "*"
}
