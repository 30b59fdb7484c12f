package archlint.rules.fields.missing_reference

import data.archlint.lib.fields
import data.archlint.lib.pod

# [kind, name] → where the pod names it.
_references[[kind, name]] contains object.union(more, {"path": pod.path_to(keys)}) if {
	_may_lack_any
	some [kind, keys, more] in _fields
	name := object.get(_spec, keys, null)
	is_string(name)
	_may_lack(kind, name)
	not object.get(_spec, array.concat(array.slice(keys, 0, count(keys) - 1), ["optional"]), false) == true
}

_may_lack_any if count(data.release.timings) > 0

_may_lack_any if count(data.release.noLongerMade) > 0

_may_lack(kind, name) if _timings(kind, name)

_may_lack(kind, name) if _is_no_longer_made(kind, input.namespace, name)

_spec := input.workload.pod.spec

# Every namespace is given the account "default".
_fields contains ["ServiceAccount", [field], {}] if {
	field := [each | some each in ["serviceAccountName", "serviceAccount"]; fields.text(_spec, each) != ""][0]
	_spec[field] != "default"
}

_fields contains ["Secret", ["imagePullSecrets", i, "name"], {"pulls": true}] if some i, _ in _spec.imagePullSecrets

_fields contains [kind, array.concat(container.keys, ["env", j, "valueFrom", source, "name"]), {}] if {
	some container in fields.containers(_spec)
	some j, variable in container.value.env
	some source, _ in variable.valueFrom
	kind := {"configMapKeyRef": "ConfigMap", "secretKeyRef": "Secret"}[source]
}

_fields contains [kind, array.concat(container.keys, ["envFrom", j, source, "name"]), {}] if {
	some container in fields.containers(_spec)
	some j, entry in container.value.envFrom
	some source, _ in entry
	kind := {"configMapRef": "ConfigMap", "secretRef": "Secret"}[source]
}

# The scheduler waits for every claim, but the kubelet sets up only the volumes that are mounted.
_fields contains ["PersistentVolumeClaim", ["volumes", i, "persistentVolumeClaim", "claimName"], {}] if {
	some i, volume in _spec.volumes
	volume.persistentVolumeClaim
}

_fields contains [kind, array.concat(["volumes", i], keys), {}] if {
	some i, volume in _spec.volumes
	volume.name in _mounted
	some [kind, keys] in _sources(volume)
}

_sources(volume) := array.concat(
	[
		["ConfigMap", ["configMap", "name"]],
		["Secret", ["secret", "secretName"]],
		["Secret", ["csi", "nodePublishSecretRef", "name"]],
	],
	[[kind, ["projected", "sources", j, source, "name"]] |
		some j, _ in volume.projected.sources
		some source, kind in {"configMap": "ConfigMap", "secret": "Secret"}
	],
)

_mounted contains mount.name if {
	some entry in pod.containers
	some mount in entry.container.volumeMounts
}
