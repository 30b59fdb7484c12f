package archlint.lib.validity

# What the server asks of a CRD or an APIService.

_object_faults contains fault if {
	input.object.kind in {"APIService", "CustomResourceDefinition"}
	some fault in _api_faults
}

_api_faults contains _refusal(node, ["versions"], problem, "Set storage: true on exactly one.") if {
	some node in _all("CustomResourceDefinitionSpec")
	_has(node, "versions")
	count(_all("CustomResourceDefinitionVersion")) == count(node.value.versions)
	stored := count([each | some each in node.value.versions; each.storage == true])
	stored != 1
	problem := $"has {stored} versions with storage: true"
}

_api_faults contains _refusal(node, ["versions", i, "name"], $"is {_quoted(name)} a second time", "Keep one.") if {
	some node in _all("CustomResourceDefinitionSpec")
	some i, name in _repeats([each.name | some each in node.value.versions])
}

_api_faults contains _refusal(node, ["group"], "has no dot", "Use a domain, such as example.com.") if {
	some node in _all("CustomResourceDefinitionSpec")
	_has(node, "group")
	not contains(node.value.group, ".")
}

_api_faults contains _refusal(_metadata, ["annotations", key], problem, advice) if {
	some node in _all("CustomResourceDefinitionSpec")
	some domain in [".k8s.io", ".kubernetes.io"]
	endswith($".{node.value.group}", domain)
	key := "api-approved.kubernetes.io"
	object.get(_metadata.value, ["annotations", key], "") == ""
	advice := "Use a group of your own."
	problem := "is missing, and Kubernetes' own groups need it"
}

_api_faults contains _refusal(node, keys, "is missing, and a CRD of v1 needs it", "Give the version a schema.") if {
	some node in _all("CustomResourceDefinitionVersion")
	keys := ["schema", "openAPIV3Schema"]
	object.get(node.value, keys, false) == false
}

_api_faults contains _missing(node, "type") if {
	some node in _all("JSONSchemaProps")
	not _has(node, "type")
	not node.value["x-kubernetes-int-or-string"]
	not node.value["x-kubernetes-preserve-unknown-fields"]
	count({key | some key in node.keys} & {"allOf", "anyOf", "not", "oneOf"}) == 0
}

_api_faults contains _needed(node, "items", "type array") if {
	some node in _all("JSONSchemaProps")
	node.value.type == "array"
	not node.value.items
}

_api_faults contains _refusal(node, ["preserveUnknownFields"], "is true, which a CRD of v1 forbids", advice) if {
	some node in _all("CustomResourceDefinitionSpec")
	node.value.preserveUnknownFields == true
	advice := "Put x-kubernetes-preserve-unknown-fields: true in its schema instead."
}

_api_faults contains _needed(node, "webhook", "strategy Webhook") if {
	some node in _all("CustomResourceConversion")
	node.value.strategy == "Webhook"
	not node.value.webhook
}

_api_faults contains _forbidden(node, "insecureSkipTLSVerify", "a caBundle") if {
	some node in _all("APIServiceSpec")
	node.value.insecureSkipTLSVerify == true
	_has(node, "caBundle")
}
