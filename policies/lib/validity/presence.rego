package archlint.lib.validity

import data.archlint.lib.words

# Which fields must be set, and which exclude each other, where the OpenAPI does not say.

_faults contains _missing(node, field) if {
	some type, nodes in _nodes
	some field in _required_fields[type]
	some node in nodes
	not _has(node, field)
}

# Go tells these from an absent field, so they get no default.
_faults contains _refusal(node, [field], "is empty", $"Give it a value, or leave {field} out.") if {
	some type, nodes in _nodes
	some field in _never_empty[type]
	some node in nodes
	node.value[field] == ""
}

_faults contains _if_not_newer(_refusal(node, [], $"has none of {words.either(fields)}", "Add one of them.")) if {
	some type, fields in _one_of
	some node in _nodes[type]
	count([field | some field in fields; field in object.keys(node.value)]) == 0
	not _has_stray(node)
}

_faults contains _refusal(node, [set[1]], $"is set beside {set[0]}", "Keep one of the two.") if {
	some type, fields in object.union(_one_of, _at_most_one)
	some node in _nodes[type]
	set := [field | some field in fields; object.get(node.value, field, "") != ""]
	count(set) > 1
}

_has_stray(node) if {
	some fault in _found("unknown")
	array.slice(fault.keys, 0, count(fault.keys) - 1) == node.keys
}

_rule_fields := ["apiGroups", "apiVersions", "operations", "resources"]

_required_fields := {
	"APIServiceSpec": ["version"],
	"AggregationRule": ["clusterRoleSelectors"],
	"ConfigMapEnvSource": ["name"],
	"ConfigMapKeySelector": ["name"],
	"ConfigMapProjection": ["name"],
	"ConfigMapVolumeSource": ["name"],
	"EphemeralVolumeSource": ["volumeClaimTemplate"],
	"ExecAction": ["command"],
	"IngressClassSpec": ["controller"],
	"NamedRuleWithOperations": _rule_fields,
	"PersistentVolumeClaimSpec": ["accessModes"],
	"PersistentVolumeSpec": ["accessModes", "capacity"],
	"PodDNSConfigOption": ["name"],
	"ReplicationControllerSpec": ["template"],
	"RuleWithOperations": _rule_fields,
	"SecretEnvSource": ["name"],
	"SecretKeySelector": ["name"],
	"SecretProjection": ["name"],
	"SecretVolumeSource": ["secretName"],
	"ValidatingAdmissionPolicyBindingSpec": ["policyName", "validationActions"],
	"ValidatingAdmissionPolicySpec": ["matchConstraints"],
	"VolumeNodeAffinity": ["required"],
	"apiregistration.v1.ServiceReference": ["name", "namespace"],
}

_never_empty := {
	"CSIDriverSpec": ["fsGroupPolicy"],
	"CronJobSpec": ["timeZone"],
	"HPAScalingRules": ["selectPolicy"],
	"IngressSpec": ["ingressClassName"],
	"JobSpec": ["completionMode", "podReplacementPolicy"],
	"MutatingWebhook": ["failurePolicy", "matchPolicy", "reinvocationPolicy"],
	"NetworkPolicyPort": ["port", "protocol"],
	"PersistentVolumeClaimSpec": ["volumeMode"],
	"PersistentVolumeSpec": ["volumeMode"],
	"PodDisruptionBudgetSpec": ["unhealthyPodEvictionPolicy"],
	"PodSecurityContext": ["fsGroupChangePolicy", "supplementalGroupsPolicy"],
	"PodSpec": ["preemptionPolicy", "runtimeClassName"],
	"PriorityClass": ["preemptionPolicy"],
	"RuleWithOperations": ["scope"],
	"SecurityContext": ["procMount"],
	"ServicePort": ["appProtocol"],
	"ServiceSpec": ["internalTrafficPolicy", "ipFamilyPolicy", "loadBalancerClass", "trafficDistribution"],
	"StorageClass": ["volumeBindingMode"],
	"TopologySpreadConstraint": ["nodeAffinityPolicy", "nodeTaintsPolicy"],
	"ValidatingWebhook": ["failurePolicy", "matchPolicy"],
	"VolumeMount": ["mountPropagation"],
}

_one_of := {
	"DownwardAPIVolumeFile": ["fieldRef", "resourceFieldRef"],
	"EnvFromSource": ["configMapRef", "secretRef"],
	"EnvVarSource": ["configMapKeyRef", "fieldRef", "fileKeyRef", "resourceFieldRef", "secretKeyRef"],
	"IngressBackend": ["resource", "service"],
	"LifecycleHandler": ["exec", "httpGet", "sleep", "tcpSocket"],
	"PodFailurePolicyRule": ["onExitCodes", "onPodConditions"],
	"Probe": ["exec", "grpc", "httpGet", "tcpSocket"],
	"WebhookClientConfig": ["service", "url"],
}

_at_most_one := {
	"PodDisruptionBudgetSpec": ["minAvailable", "maxUnavailable"],
	"VolumeMount": ["subPath", "subPathExpr"],
	"VolumeProjection": ["configMap", "downwardAPI", "secret", "serviceAccountToken"],
}
