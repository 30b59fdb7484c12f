package archlint.lib.volumes

import data.archlint.lib.fields
import data.archlint.lib.labels
import data.archlint.lib.selection
import data.archlint.lib.words

# METADATA
# scope: document
# description: |
#   The pod's volumes that only some nodes can use, each `{name, by, terms, path}`. `name` is the claim's, and `by`
#   names what confines it. The terms are those of `selection`.
default confinements := []

confinements := sort([object.union(_confinement(use), object.remove(use, ["claim"])) |
	some use in (mounted | written)
]) if {
	count(data.release.volumes) + count(data.release.storageClasses) > 0
}

# METADATA
# description: |
#   The mounted claims that one pod holds against all others, or against those on other nodes, each
#   `{name, mode, path}`.
exclusive := sort([{"name": use.name, "mode": _exclusive_mode(use), "path": use.path} | some use in mounted])

_exclusive_mode(use) := "ReadWriteOncePod" if {
	"ReadWriteOncePod" in use.claim.spec.accessModes
} else := "ReadWriteOnce" if {
	{mode | some mode in use.claim.spec.accessModes} == {"ReadWriteOnce"}
	not _usable_from_anywhere(use)
}

_usable_from_anywhere(use) if {
	some name in _candidates(use)
	_shareable(data.release.volumes[name])
}

_usable_from_anywhere(use) if {
	class := class_of(use.claim)
	_needs_no_attaching(object.get(data.release.storageClasses, [class, "provisioner"], class))
}

_usable_from_anywhere(use) if driver_of(class_of(use.claim)) == _static

_shareable(volume) if volume.unattached

_shareable(volume) if _needs_no_attaching(volume.driver)

_shareable(volume) if {
	some mode in volume.accessModes
	mode in {"ReadWriteMany", "ReadOnlyMany"}
}

_confinement(use) := {"by": $"PersistentVolume {words.either(names)}", "terms": terms} if {
	names := _candidates(use)
	count(names) >= _volumes_needed(use)
	every name in names {
		count(data.release.volumes[name].terms) > 0
	}
	terms := _terms([term | some name in sort(names); some term in data.release.volumes[name].terms])
} else := {"by": $"StorageClass {class}", "terms": terms} if {
	class := resolved(_request(use.claim).class)
	not data.release.volumeClasses[class]
	topologies := data.release.storageClasses[class].topologies
	count(topologies) > 0
	terms := _terms([{"matchExpressions": expressions} |
		some topology in topologies
		expressions := [object.union(each, {"operator": "In"}) | some each in topology.matchLabelExpressions]
	])
}

# With fewer volumes than a template makes claims, the others must come from outside the release.
_volumes_needed(use) := max({1, object.get(input.workload, "replicas", 1)}) if use in written

else := 1

# The names of the release's volumes, one of which the claim is bound to. Empty if it may get another.
_candidates(use) := {name} & object.keys(data.release.volumes) if {
	name := fields.text(use.claim, ["spec", "volumeName"])
	name != ""
} else := reserved if {
	reserved := {name |
		some name, volume in data.release.volumes
		[volume.claim.namespace, volume.claim.name] == [input.namespace, use.name]
	}
	count(reserved) > 0
} else := {name |
	class := class_of(use.claim)
	selector := fields.map(use.claim, ["spec", "selector"])
	_only_binds(class, selector)
	some name, volume in data.release.volumes
	volume.class == class
	labels.match(labels.selector(selector), volume.labels)
}

# No volume is provisioned for a claim with a selector.
_only_binds(_, selector) if count(selector) > 0

_only_binds(class, _) if driver_of(class) == _static

_only_binds(class, _) if {
	not data.release.storageClasses[class]
	not class in fields.list(data.profile, "storageClasses")
	not data.profile.storageAccessModes[class]
	not data.profile.defaultStorageClass == class
}

_terms(rendered) := [[_as_nodes_have_it(requirement) | some requirement in term] |
	affinity := {"nodeAffinity": {selection.required_path[2]: {"nodeSelectorTerms": rendered}}}
	some term in selection.terms({"affinity": affinity})
]

# A driver labels the nodes with keys of its own, which profiles seldom list. Its zone is the node's.
_as_nodes_have_it(requirement) := requirement if {
	not _is_driver_key(requirement.key)
} else := object.union(requirement, {"key": labels.zone}) if {
	endswith(requirement.key, "/zone")
	every pool in data.profile.pools {
		count(pool.zones) > 0
	}
}

_is_driver_key(key) if {
	not startswith(key, "topology.kubernetes.io/")
	not key in {stated | some pool in data.profile.pools; some stated, _ in pool.labels}
	some sign in ["topology", "csi", "openebs.io/", "failure-domain"]
	contains(key, sign)
}
