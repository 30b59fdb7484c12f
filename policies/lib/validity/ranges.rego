package archlint.lib.validity

# The ranges of numbers, which the OpenAPI leaves unsaid.

_faults contains _refusal(node, keys, $"is {value}, which is out of range", _range_advice(low, high)) if {
	some type, nodes in _nodes
	some field, [low, high] in _ranges[type]
	some node in nodes
	some [keys, value] in _members(field, node.value[field])
	is_number(value)
	sort([low, value, high])[1] != value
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
