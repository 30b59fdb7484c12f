package archlint.lib.validity

# The part of the pod's schema that is checked. A type is a struct, a list (`[]T`), a map or a scalar.

_structs := {
	"PodSpec": {
		"affinity": "Affinity",
		"containers": "[]Container",
		"hostNetwork": "boolean",
		"imagePullSecrets": "[]SecretReference",
		"initContainers": "[]Container",
		"nodeName": "Name",
		"nodeSelector": "Labels",
		"priorityClassName": "Name",
		"resources": "Resources",
		"runtimeClassName": "RequiredName",
		"schedulerName": "string",
		"tolerations": "[]Toleration",
		"topologySpreadConstraints": "[]Spread",
	},
	"Container": {"image": "string", "imagePullPolicy": "PullPolicy", "ports": "[]Port", "resources": "Resources"},
	"Port": {"containerPort": "int32", "hostIP": "string", "hostPort": "int32", "name": "string", "protocol": "Protocol"},
	"SecretReference": {"name": "string"},
	"Resources": {"claims": "[]any", "limits": "Quantities", "requests": "Quantities"},
	"Toleration": {
		"effect": "Effect",
		"key": "string",
		"operator": "TolerationOperator",
		"tolerationSeconds": "int64",
		"value": "LabelValue",
	},
	"Affinity": {"nodeAffinity": "NodeAffinity", "podAffinity": "PodAffinity", "podAntiAffinity": "PodAffinity"},
	"NodeAffinity": {
		"preferredDuringSchedulingIgnoredDuringExecution": "[]NodePreference",
		"requiredDuringSchedulingIgnoredDuringExecution": "NodeSelector",
	},
	"NodeSelector": {"nodeSelectorTerms": "[]NodeTerm"},
	"NodePreference": {"preference": "NodeTerm", "weight": "int32"},
	"NodeTerm": {"matchExpressions": "[]NodeExpression", "matchFields": "[]FieldExpression"},
	"NodeExpression": {"key": "string", "operator": "NodeOperator", "values": "[]string"},
	"FieldExpression": {"key": "NodeField", "operator": "FieldOperator", "values": "[]RequiredName"},
	"PodAffinity": {
		"preferredDuringSchedulingIgnoredDuringExecution": "[]PodPreference",
		"requiredDuringSchedulingIgnoredDuringExecution": "[]PodTerm",
	},
	"PodPreference": {"podAffinityTerm": "PodTerm", "weight": "int32"},
	"PodTerm": {
		"labelSelector": "LabelSelector",
		"matchLabelKeys": "[]LabelKey",
		"mismatchLabelKeys": "[]LabelKey",
		"namespaceSelector": "LabelSelector",
		"namespaces": "[]Namespace",
		"topologyKey": "string",
	},
	"LabelSelector": {"matchExpressions": "[]LabelExpression", "matchLabels": "Labels"},
	"LabelExpression": {"key": "string", "operator": "LabelOperator", "values": "[]LabelValue"},
	"Spread": {
		"labelSelector": "LabelSelector",
		"matchLabelKeys": "[]LabelKey",
		"maxSkew": "int32",
		"minDomains": "int32",
		"nodeAffinityPolicy": "InclusionPolicy",
		"nodeTaintsPolicy": "InclusionPolicy",
		"topologyKey": "string",
		"whenUnsatisfiable": "SpreadAction",
	},
}

_maps := {"Labels": "LabelValue", "Quantities": "Quantity"}

# A struct is refused when one of these is missing, null or empty.
_required := {
	"Port": ["containerPort"],
	"NodeSelector": ["nodeSelectorTerms"],
	"NodePreference": ["weight"],
	"NodeExpression": ["key", "operator"],
	"FieldExpression": ["key", "operator"],
	"PodPreference": ["podAffinityTerm", "weight"],
	"PodTerm": ["topologyKey"],
	"LabelExpression": ["key", "operator"],
	"Spread": ["maxSkew", "topologyKey", "whenUnsatisfiable"],
}

_enums := {
	"Effect": ["NoSchedule", "PreferNoSchedule", "NoExecute"],
	"FieldOperator": ["In", "NotIn"],
	"InclusionPolicy": ["Honor", "Ignore"],
	"LabelOperator": ["In", "NotIn", "Exists", "DoesNotExist"],
	"NodeField": ["metadata.name"],
	"NodeOperator": ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"],
	"Protocol": ["TCP", "UDP", "SCTP"],
	"PullPolicy": ["Always", "IfNotPresent", "Never"],
	"SpreadAction": ["DoNotSchedule", "ScheduleAnyway"],
	"TolerationOperator": ["Equal", "Exists"],
}

# The other fields of the two structs that are checked only in part.
_unchecked := {
	"PodSpec": {
		"activeDeadlineSeconds", "automountServiceAccountToken", "dnsConfig", "dnsPolicy", "enableServiceLinks",
		"ephemeralContainers", "hostAliases", "hostIPC", "hostPID", "hostUsers", "hostname", "hostnameOverride", "os",
		"overhead", "preemptionPolicy", "priority", "readinessGates", "resourceClaims", "restartPolicy",
		"schedulingGates", "securityContext", "serviceAccount", "serviceAccountName", "setHostnameAsFQDN",
		"shareProcessNamespace", "subdomain", "terminationGracePeriodSeconds", "volumes",
	},
	"Container": {
		"args", "command", "env", "envFrom", "lifecycle", "livenessProbe", "name", "readinessProbe", "resizePolicy",
		"restartPolicy", "restartPolicyRules", "securityContext", "startupProbe", "stdin", "stdinOnce",
		"terminationMessagePath", "terminationMessagePolicy", "tty", "volumeDevices", "volumeMounts", "workingDir",
	},
}

# Where a field belongs, for when it turns up elsewhere.
_homes := {
	"affinity": "the pod's spec",
	"containers": "the pod's spec",
	"hostNetwork": "the pod's spec",
	"image": "a container",
	"imagePullPolicy": "a container",
	"imagePullSecrets": "the pod's spec",
	"initContainers": "the pod's spec",
	"limits": "a container's resources",
	"nodeAffinity": "the pod's affinity",
	"nodeName": "the pod's spec",
	"nodeSelector": "the pod's spec",
	"nodeSelectorTerms": "the required node affinity",
	"podAffinity": "the pod's affinity",
	"podAntiAffinity": "the pod's affinity",
	"priorityClassName": "the pod's spec",
	"requests": "a container's resources",
	"resources": "a container",
	"runtimeClassName": "the pod's spec",
	"schedulerName": "the pod's spec",
	"tolerations": "the pod's spec",
	"topologySpreadConstraints": "the pod's spec",
}
