package archlint.lib.changes

import data.archlint.lib.quantity

# The keys of these mappings are the author's own, so none has a default.
_free_mappings := {
	"labels", "annotations", "matchLabels", "nodeSelector", "parameters", "volumeAttributes", "options", "data",
	"binaryData",
}

_defaults := {
	"dnsPolicy": "ClusterFirst",
	"schedulerName": "default-scheduler",
	"terminationGracePeriodSeconds": 30,
	"terminationMessagePath": "/dev/termination-log",
	"terminationMessagePolicy": "File",
	"protocol": "TCP",
	"scheme": "HTTP",
	"timeoutSeconds": 1,
	"periodSeconds": 10,
	"successThreshold": 1,
	"failureThreshold": 3,
	"defaultMode": 420,
	"expirationSeconds": 3600,
	"volumeMode": "Filesystem",
	"podManagementPolicy": "OrderedReady",
	"completionMode": "NonIndexed",
	"reclaimPolicy": "Delete",
	"volumeBindingMode": "Immediate",
	"attachRequired": true,
	"allocationMode": "ExactCount",
	"count": 1,
}

_defaults_by_parent := {
	"httpGet": {"path": "/"},
	"status": {"phase": "Pending"},
	"fieldRef": {"apiVersion": "v1"},
	"roleRef": {"apiGroup": "rbac.authorization.k8s.io"},
	"volumeLifecycleModes": {0: "Persistent"},
	"azureDisk": {"cachingMode": "ReadWrite", "fsType": "ext4", "kind": "Shared"},
	"iscsi": {"iscsiInterface": "default"},
	"rbd": {"pool": "rbd", "user": "admin", "keyring": "/etc/ceph/keyring"},
}

# A template is given fewer defaults than a Pod.
_defaults_by_kind := {
	"StatefulSet": {"revisionHistoryLimit": 10},
	"Secret": {"type": "Opaque"},
	"PriorityClass": {"preemptionPolicy": "PreemptLowerPriority"},
	"Pod": {
		"restartPolicy": "Always",
		"enableServiceLinks": true,
		"preemptionPolicy": "PreemptLowerPriority",
		"serviceAccountName": "default",
		"priority": 0,
	},
}

# Most flags and numbers tell zero from absence, and these do not.
_zero_when_absent := {
	"hostNetwork", "hostPID", "hostIPC", "readOnly", "stdin", "stdinOnce", "tty", "hostPort", "initialDelaySeconds",
	"timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold", "divisor", "value", "partition",
}

# Most empty mappings are as good as none. These are stored, and a pod's own securityContext is always there.
_counts_when_empty(path) if {
	_name(path) in {"affinity", "nodeAffinity", "podAffinity", "podAntiAffinity", "lifecycle", "capabilities", "dnsConfig"}
}

_counts_when_empty(path) if {
	_name(path) == "securityContext"
	is_number(_parent(path))
}

_counts_when_empty(path) if {
	_name(path) == "selector"
	_is_in_claim(path)
}

_is_in_claim(path) if "volumeClaimTemplates" in path

_is_in_claim(_) if input.object.kind == "PersistentVolumeClaim"

_is_default(path, value, whole) if {
	not _parent(path) in _free_mappings
	_defaults_to(path, value, whole)
}

_defaults_to(path, value, _) if value == _defaults[_name(path)]

_defaults_to(path, value, _) if value == _defaults_by_parent[_parent(path)][_name(path)]

_defaults_to(path, value, whole) if value == _defaults_by_kind[whole.kind][_name(path)]

_defaults_to(path, value, _) if {
	_name(path) in _zero_when_absent
	value in _zeros
}

_defaults_to(path, "", _) if {
	is_string(_name(path))
	_name(path) != "storageClassName"
}

_defaults_to(path, value, whole) if {
	_name(path) == "imagePullPolicy"
	value == _pull_policy(_sibling(whole, path, "image"))
}

_defaults_to(path, "True", _) if "onPodConditions" in path

_defaults_to(path, value, whole) if {
	whole.kind == "Pod"
	_parent(path) == "requests"
	limit := array.concat(array.slice(path, 0, count(path) - 2), ["limits", _name(path)])
	quantity.compare(value, object.get(whole, limit, null)) == 0
}

_defaults_to(path, value, whole) if {
	whole.kind == "Pod"
	whole.spec.hostNetwork == true
	_name(path) == "hostPort"
	value == _sibling(whole, path, "containerPort")
}

_zeros := {false, 0}

_pull_policy(image) := "Always" if {
	endswith(split(image, "@")[0], ":latest")
} else := "Always" if {
	not contains(_name(split(image, "/")), ":")
} else := "IfNotPresent"
