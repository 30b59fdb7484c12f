# METADATA
# title: A PriorityClass, RuntimeClass or StorageClass does not exist when it is needed
# description: |
#   Fires when the profile lists its classes of a kind, and a pod or a claim names one that is not among them and that
#   the release does not create in time, given the order of Helm's hooks and kinds. It also fires on a claim that
#   names no class where the cluster has no default. A claim that a PersistentVolume of the release can serve is fine.
#   Where the profile lists its `volumeDrivers`, it fires on a StorageClass or a disk that a claim needs and whose
#   driver neither the cluster nor the release has.
# custom:
#   level: error
#   advice: Name a class that the cluster has, or create it in the chart before it is used.
package archlint.rules.fields.missing_class

import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.remedies
import data.archlint.lib.report
import data.archlint.lib.volumes
import data.archlint.lib.words

findings contains finding if {
	count(_uses) > 0
	not placement.idle
	some use in _uses
	listed := data.profile[use.list]
	not use.name in listed
	not _created_in_time(use)
	cause := _cause(use, listed)
	finding := report.finding({
		"message": $"{words.subject} {use.outcome} {_where}: {use.kind} {use.name} {cause.problem}",
		"path": use.path,
		"label": cause.problem,
		"details": cause.details,
		"advice": cause.advice,
		"key": $"{use.kind}/{use.name}",
		"rejects": use.kind != "StorageClass",
		"remedies": _remedies(use),
	})
}

findings contains finding if {
	volumes.no_default
	not placement.idle
	some claim in volumes.declared
	claim.class == null
	finding := report.finding({
		"message": $"{words.subject} stays Pending {_where}: it names no StorageClass, and there is no default",
		"path": claim.path,
		"label": "no storageClassName",
		"details": [_offered("StorageClass", listed) | listed := data.profile.storageClasses],
		"advice": "Set storageClassName, or give the cluster a default class.",
		"key": $"claim/{claim.name}",
		"remedies": _to_preferred_class(claim.path),
	})
}

findings contains finding if {
	input.object.kind == "StorageClass"
	class := input.object.metadata.name
	volumes.lacks_driver(class)
	class in {volumes.resolved(claimed) | some claimed in data.release.claimedClasses}
	finding := _driver_finding($"{words.subject} provisions no volume {_where}, so its claims stay Pending", class, {
		"path": ["provisioner"],
		"remedies": [remedies.unsafe(remedies.set_field(["provisioner"], driver)) | some driver in _similar_drivers(class)],
	})
}

findings contains finding if {
	not placement.idle
	some claim in volumes.declared
	class := volumes.resolved(claim.class)
	volumes.lacks_driver(class)
	_exists_already(class)
	message := $"{words.subject} stays Pending {_where}, as StorageClass {class} provisions no volume"
	finding := _driver_finding(message, class, {
		"path": claim.path,
		"advice": "Use another class. If the cluster does have this driver, add it to the profile's volumeDrivers.",
	})
}

findings contains finding if {
	count(volumes.unmountable) > 0
	not placement.idle
	some use in volumes.unmountable
	finding := report.finding({
		"message": concat("", [
			$"{words.subject} cannot mount PersistentVolume {use.volume} {_where}: ",
			$"the cluster lacks the driver {use.driver}",
		]),
		"path": use.path,
		"label": "no such driver",
		"details": [_offered("volume driver", data.profile.volumeDrivers)],
		"advice": "Use another kind of volume. If the cluster does have this driver, add it to the profile's volumeDrivers.",
		"key": $"volume/{use.name}",
	})
}

_exists_already(class) if data.release.storageClasses[class].outside

_exists_already(class) if not data.release.storageClasses[class]

_driver_finding(message, class, place) := report.finding(object.union_n([
	{
		"message": $"{message}: the cluster lacks the driver {volumes.driver_of(class)}",
		"label": "no such driver",
		"details": [_offered("volume driver", data.profile.volumeDrivers)],
		"advice": "Name a provisioner that the cluster has. If it does have this one, add it to the profile's volumeDrivers.",
		"key": $"driver/{class}",
	},
	place,
]))

# Such as ebs.csi.eks.amazonaws.com for ebs.csi.aws.com.
_similar_drivers(class) := [driver |
	some driver in data.profile.volumeDrivers
	split(driver, ".")[0] == split(volumes.driver_of(class), ".")[0]
]

_where := $"on {data.profile.name}{words.consequence}"

_uses contains {"kind": kind, "list": list, "name": name, "path": pod.path_to([field]), "outcome": "gets no pod"} if {
	some [field, kind, list] in [
		["priorityClassName", "PriorityClass", "priorityClasses"],
		["runtimeClassName", "RuntimeClass", "runtimeClasses"],
	]
	name := input.workload.pod.spec[field]
	is_string(name)
	name != ""
	not [kind, name] in {["PriorityClass", "system-cluster-critical"], ["PriorityClass", "system-node-critical"]}
}

_uses contains use if {
	some claim in volumes.declared
	volumes.needs_storage_class(claim.class)
	use := {
		"kind": "StorageClass",
		"list": "storageClasses",
		"name": claim.class,
		"path": claim.path,
		"outcome": "stays Pending",
	}
}

_cause(use, listed) := _too_late(use, _created(use)) if {
	data.release[use.list][use.name]
} else := {
	"problem": "does not exist",
	"details": [_offered(use.kind, listed)],
	"advice": $"Name another or create it in the chart. If the cluster does have it, add it to the profile's {use.list}.",
}

_offered(kind, listed) := $"the cluster has no {kind} of its own" if {
	listed == []
} else := $"the cluster has {words.list(listed)}"

# Without its RuntimeClass a pod might leave a sandbox, so that name is never offered for removal.
_remedies(use) := _to_preferred_class(use.path) if {
	use.kind == "StorageClass"
} else := [remedies.unsafe(remedies.remove_field(use.path)) | use.kind == "PriorityClass"]

_to_preferred_class(path) := [remedies.unsafe(remedies.set_field(path, _preferred_class)) | _preferred_class]

_preferred_class := data.profile.defaultStorageClass if {
	is_string(data.profile.defaultStorageClass)
} else := only if {
	[only] := data.profile.storageClasses
}
