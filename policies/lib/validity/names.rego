package archlint.lib.validity

# How each kind of text is spelled, and which fields have that kind.

_faults contains _misspelled(node, keys, text, syntax) if {
	some type, nodes in _nodes
	some field, kind in _spelled_fields[type]
	some node in nodes
	some [keys, text, syntax] in _texts(field, node.value[field], kind)
	is_string(text)
	not _spells(syntax, text)
	not _is_unvalidated(node)
}

# An empty field is unset, but an empty item is not.
_texts(field, value, kind) := [[[field], value, kind] | value != ""] if {
	is_string(value)
} else := [[[field, i], item, kind] | some i, item in value] if {
	is_array(value)
} else := array.concat(keys, values) if {
	keys := [[[field, key], key, _keys_of_maps[kind]] | some key, _ in value]
	values := [[[field, key], item, "LabelValue"] | kind == "Labels"; some key, item in value; item != ""]
}

_keys_of_maps := {"Annotations": "AnnotationKey", "Data": "DataKey", "Labels": "LabelKey"}

_misspelled(node, keys, text, syntax) := _under_long_release_names(fault, max(lengths)) if {
	lengths := [length | some length, shorter in _with_shorter_release(text); _spells(syntax, shorter)]
	count(lengths) > 0
	fault := _refusal(node, keys, $"has {_quoted(text)}, which is too long", "")
} else := _refusal(node, keys, problem, $"Write {rule}.") if {
	[noun, rule] := _syntaxes[syntax]
	problem := $"has {_quoted(text)}, which is not a valid {noun}"
}

# The text under each shorter release name, by that name's length, if it starts with our stand-in for one.
_with_shorter_release(text) := {length: concat("", [substring("releasename", 0, length), rest]) |
	data.release.helm
	startswith(text, "release-name")
	rest := trim_prefix(text, "release-name")
	some length in numbers.range(1, 11)
}

_under_long_release_names(fault, longest) := object.union(fault, {
	"level": "warning",
	"advice": $"It fits if the release's name has at most {longest} characters. Shorten it, or give --release-name.",
})

_spelled_fields := {
	"ConfigMap": {"binaryData": "Data", "data": "Data"},
	"ConfigMapEnvSource": {"name": "Prefix"},
	"ConfigMapKeySelector": {"key": "DataKey", "name": "Name"},
	"Container": {"name": "Word"},
	"ContainerResourceMetricSource": {"container": "Word"},
	"ContainerPort": {"name": "PortName"},
	"CSIPersistentVolumeSource": {"driver": "Driver"},
	"CSIVolumeSource": {"driver": "Driver"},
	"CrossVersionObjectReference": {"kind": "Segment", "name": "Segment"},
	"CustomResourceDefinitionNames": {"plural": "Host", "shortNames": "Host", "singular": "Host"},
	"CustomResourceDefinitionVersion": {"name": "Host"},
	"DownwardAPIVolumeFile": {"path": "FilePath"},
	"EndpointAddress": {"hostname": "Word", "ip": "Address"},
	"EndpointPort": {"name": "Word"},
	"EnvFromSource": {"prefix": "Variable"},
	"EnvVar": {"name": "Variable"},
	"HTTPGetAction": {"port": "PortName"},
	"HTTPHeader": {"name": "Header"},
	"HostAlias": {"hostnames": "Name", "ip": "Address"},
	"HostPathVolumeSource": {"path": "PathDown"},
	"IPBlock": {"cidr": "Range", "except": "Range"},
	"IngressClassParametersReference": {"apiGroup": "Name", "kind": "Segment", "name": "Segment"},
	"IngressClassSpec": {"controller": "DomainPath"},
	"IngressRule": {"host": "IngressHost"},
	"IngressServiceBackend": {"name": "Host"},
	"IngressSpec": {"ingressClassName": "Name"},
	"IngressTLS": {"hosts": "Wildcard", "secretName": "Name"},
	"KeyToPath": {"path": "FilePath"},
	"LabelSelector": {"matchLabels": "Labels"},
	"LabelSelectorRequirement": {"key": "LabelKey", "values": "LabelValue"},
	"LocalVolumeSource": {"path": "PathDown"},
	"MatchCondition": {"name": "LabelKey"},
	"MetricIdentifier": {"name": "Segment"},
	"MutatingWebhook": {"name": "Webhook"},
	"NFSVolumeSource": {"path": "AbsolutePath"},
	"NetworkPolicyPort": {"port": "PortName"},
	"NodeSelectorRequirement": {"key": "LabelKey"},
	"ObjectMeta": {"annotations": "Annotations", "finalizers": "LabelKey", "labels": "Labels"},
	"PersistentVolumeClaimSpec": {"storageClassName": "Name"},
	"PersistentVolumeSpec": {"storageClassName": "Name"},
	"PodAffinityTerm": {
		"matchLabelKeys": "LabelKey", "mismatchLabelKeys": "LabelKey",
		"namespaces": "Word", "topologyKey": "LabelKey",
	},
	"PodDNSConfig": {"nameservers": "Address"},
	"PodFailurePolicyOnPodConditionsPattern": {"type": "LabelKey"},
	"PodReadinessGate": {"conditionType": "LabelKey"},
	"PodSchedulingGate": {"name": "LabelKey"},
	"PodSpec": {
		"hostname": "Word", "nodeName": "Name", "nodeSelector": "Labels", "priorityClassName": "Name",
		"runtimeClassName": "Name", "serviceAccountName": "Name", "subdomain": "Word",
	},
	"ReplicationControllerSpec": {"selector": "Labels"},
	"ResourceFieldSelector": {"resource": "ContainerAmount"},
	"RoleRef": {"name": "Segment"},
	"RuntimeClass": {"handler": "Word"},
	"Scheduling": {"nodeSelector": "Labels"},
	"SeccompProfile": {"localhostProfile": "RelativePath"},
	"Secret": {"data": "Data", "stringData": "Data"},
	"SecretEnvSource": {"name": "Prefix"},
	"SecretKeySelector": {"key": "DataKey", "name": "Name"},
	"ServiceAccountTokenProjection": {"path": "FilePath"},
	"ServiceBackendPort": {"name": "PortName"},
	"ServicePort": {"appProtocol": "LabelKey", "name": "Word", "targetPort": "PortName"},
	"ServiceReference": {"path": "AbsolutePath"},
	"ServiceSpec": {
		"clusterIP": "ClusterAddress", "externalIPs": "Address", "loadBalancerClass": "LabelKey",
		"loadBalancerSourceRanges": "PaddedRange", "selector": "Labels",
	},
	"StatefulSetSpec": {"serviceName": "Word"},
	"StorageClass": {"provisioner": "AnnotationKey"},
	"Sysctl": {"name": "Sysctl"},
	"TCPSocketAction": {"port": "PortName"},
	"Toleration": {"key": "LabelKey", "value": "LabelValue"},
	"TopologySelectorLabelRequirement": {"key": "LabelKey"},
	"TopologySpreadConstraint": {"matchLabelKeys": "LabelKey"},
	"ValidatingAdmissionPolicyBindingSpec": {"policyName": "Name"},
	"ValidatingWebhook": {"name": "Webhook"},
	"Volume": {"name": "Word"},
	"VolumeMount": {"subPath": "RelativePath", "subPathExpr": "RelativePath"},
	"WebhookClientConfig": {"url": "WebhookUrl"},
	"autoscaling.v1.CrossVersionObjectReference": {"kind": "Segment", "name": "Segment"},
	"discovery.v1.EndpointPort": {"name": "Word"},
}

# The server does not look into the selector of a metric.
_is_unvalidated(node) if ["metric" in node.keys, "selector" in node.keys] == [true, true]
