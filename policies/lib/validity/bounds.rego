package archlint.lib.validity

import data.archlint.lib.words

# What the server asks of single fields and its OpenAPI leaves unsaid: ranges, further required fields, and choices.

_faults contains _refusal(node, keys, $"is {value}, which is out of range", _range_advice(low, high)) if {
	some type, nodes in _nodes
	some field, [low, high] in _ranges[type]
	some node in nodes
	some [keys, value] in _members(field, node.value[field])
	is_number(value)
	sort([low, value, high])[1] != value
}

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

_members(field, value) := [[[field, i], item] | some i, item in value] if is_array(value)

else := [[[field], value]]

_has_stray(node) if {
	some fault in _found("unknown")
	array.slice(fault.keys, 0, count(fault.keys) - 1) == node.keys
}

_range_advice(low, high) := $"Use {low} or more." if high == _endless

else := $"Use {low} to {high}."

_endless := 9223372036854775807

_count := [0, _endless]

_positive := [1, _endless]

_port := [1, 65535]

_port_or_unset := [0, 65535]

_id := [0, 2147483647]

# Written in octal, 0777 is 511.
_mode := [0, 511]

_ranges := {
	"APIServiceSpec": {"groupPriorityMinimum": [1, 20000], "versionPriority": [1, 1000]},
	"ClientIPConfig": {"timeoutSeconds": [1, 86400]},
	"ConfigMapVolumeSource": {"defaultMode": _mode},
	"ContainerPort": {"containerPort": _port, "hostPort": _port_or_unset},
	"CronJobSpec": {
		"failedJobsHistoryLimit": _count, "startingDeadlineSeconds": _count,
		"successfulJobsHistoryLimit": _count,
	},
	"DaemonSetSpec": {"minReadySeconds": _count, "revisionHistoryLimit": _count},
	"DeploymentSpec": {"minReadySeconds": _count, "replicas": _count, "revisionHistoryLimit": _count},
	"DownwardAPIVolumeFile": {"mode": _mode},
	"DownwardAPIVolumeSource": {"defaultMode": _mode},
	"EndpointPort": {"port": _port},
	"FlowSchemaSpec": {"matchingPrecedence": [0, 10000]},
	"GRPCAction": {"port": _port},
	"HPAScalingPolicy": {"periodSeconds": [1, 1800], "value": _positive},
	"HPAScalingRules": {"stabilizationWindowSeconds": [0, 3600]},
	"HTTPGetAction": {"port": _port},
	"HorizontalPodAutoscalerSpec": {"maxReplicas": _positive, "minReplicas": _count},
	"JobSpec": {
		"activeDeadlineSeconds": _count, "backoffLimit": _count, "completions": _count, "parallelism": _count,
		"ttlSecondsAfterFinished": _count,
	},
	"KeyToPath": {"mode": _mode},
	"LeaseSpec": {"leaseDurationSeconds": _positive},
	"MetricTarget": {"averageUtilization": _positive},
	"MutatingWebhook": {"timeoutSeconds": [1, 30]},
	"NetworkPolicyPort": {"endPort": _port, "port": _port},
	"PodSecurityContext": {"fsGroup": _id, "runAsGroup": _id, "runAsUser": _id, "supplementalGroups": _id},
	"PodSpec": {"activeDeadlineSeconds": [1, 2147483647]},
	"PreferredSchedulingTerm": {"weight": [1, 100]},
	"Probe": {
		"failureThreshold": _count, "initialDelaySeconds": _count, "periodSeconds": _count,
		"successThreshold": _count, "terminationGracePeriodSeconds": _positive, "timeoutSeconds": _count,
	},
	"ProjectedVolumeSource": {"defaultMode": _mode},
	"ReplicaSetSpec": {"minReadySeconds": _count, "replicas": _count},
	"ReplicationControllerSpec": {"minReadySeconds": _count, "replicas": _count},
	"RollingUpdateStatefulSetStrategy": {"partition": _count},
	"SecretVolumeSource": {"defaultMode": _mode},
	"SecurityContext": {"runAsGroup": _id, "runAsUser": _id},
	"ServiceAccountTokenProjection": {"expirationSeconds": [600, 4294967296]},
	"ServiceBackendPort": {"number": _port_or_unset},
	"ServicePort": {"port": _port, "targetPort": _port_or_unset},
	"ServiceReference": {"port": _port},
	"ServiceSpec": {"healthCheckNodePort": _port_or_unset},
	"SleepAction": {"seconds": _count},
	"StatefulSetOrdinals": {"start": _count},
	"StatefulSetSpec": {"minReadySeconds": _count, "replicas": _count},
	"TCPSocketAction": {"port": _port},
	"TopologySpreadConstraint": {"maxSkew": _positive, "minDomains": _positive},
	"ValidatingWebhook": {"timeoutSeconds": [1, 30]},
	"WeightedPodAffinityTerm": {"weight": [1, 100]},
	"apiregistration.v1.ServiceReference": {"port": _port},
	"autoscaling.v1.HorizontalPodAutoscalerSpec": {
		"maxReplicas": _positive, "minReplicas": _count,
		"targetCPUUtilizationPercentage": _positive,
	},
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
