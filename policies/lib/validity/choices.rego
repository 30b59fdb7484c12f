package archlint.lib.validity

# The values that a field may have, where the OpenAPI lists none.

_faults contains _if_not_newer(_unsupported(node, keys, choices)) if {
	some type, nodes in _nodes
	some field, choices in _choices[type]
	some node in nodes
	some [keys, value] in _members(field, node.value[field])
	is_string(value)
	[keys, value] != [[field], ""]
	not value in choices
	not _is_unvalidated(node)
}

_scopes := ["Cluster", "Namespaced", "*"]

_side_effects := ["None", "NoneOnDryRun"]

_choices := {
	"CSIDriverSpec": {
		"fsGroupPolicy": ["File", "None", "ReadWriteOnceWithFSType"],
		"volumeLifecycleModes": ["Ephemeral", "Persistent"],
	},
	"ContainerResizePolicy": {"resourceName": ["cpu", "memory"], "restartPolicy": ["NotRequired", "RestartContainer"]},
	"CustomResourceColumnDefinition": {"type": ["boolean", "date", "integer", "number", "string"]},
	"CustomResourceDefinitionSpec": {"scope": ["Cluster", "Namespaced"]},
	"HPAScalingPolicy": {"type": ["Percent", "Pods"]},
	"HPAScalingRules": {"selectPolicy": ["Disabled", "Max", "Min"]},
	"IngressClassParametersReference": {"scope": ["Cluster", "Namespace"]},
	"JSONSchemaProps": {"type": ["array", "boolean", "integer", "number", "object", "string"]},
	"LabelSelectorRequirement": {"operator": ["In", "NotIn", "Exists", "DoesNotExist"]},
	"MetricSpec": {"type": ["ContainerResource", "External", "Object", "Pods", "Resource"]},
	"MetricTarget": {"type": ["AverageValue", "Utilization", "Value"]},
	"MutatingWebhook": {"reinvocationPolicy": ["IfNeeded", "Never"], "sideEffects": _side_effects},
	"NamedRuleWithOperations": {"scope": _scopes},
	"ObjectFieldSelector": {"apiVersion": ["v1"]},
	"PodFailurePolicyOnPodConditionsPattern": {"status": ["True", "False", "Unknown"]},
	"PodOS": {"name": ["linux", "windows"]},
	"RoleRef": {"apiGroup": ["rbac.authorization.k8s.io"]},
	"RuleWithOperations": {"scope": _scopes},
	"ServiceSpec": {"trafficDistribution": ["PreferClose", "PreferSameNode", "PreferSameZone"]},
	"StatefulSetPersistentVolumeClaimRetentionPolicy": {
		"whenDeleted": ["Delete", "Retain"],
		"whenScaled": ["Delete", "Retain"],
	},
	"StorageClass": {"reclaimPolicy": ["Delete", "Retain"]},
	"Subject": {"kind": ["Group", "ServiceAccount", "User"]},
	"ValidatingWebhook": {"sideEffects": _side_effects},
}
