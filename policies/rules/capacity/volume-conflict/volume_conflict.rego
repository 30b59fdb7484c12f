# METADATA
# title: A pod cannot get the volume that it claims
# description: |
#   An error in three cases. The node affinity of the release's PersistentVolume, or the allowed topologies of its
#   StorageClass, leave no node that takes the pod. A claim asks for an access mode that its class does not offer.
#   Or several pods need one ReadWriteOncePod claim.
#
#   A warning where pods that run at the same time share a ReadWriteOnce claim of the release, and nothing keeps them
#   on one node. It stays quiet for a volume that is not attached, such as NFS or a local path.
# custom:
#   level: error
#   traits: [once-placed]
#   advice: Let the pod run where its volume is, give each pod a claim of its own, or use a class that can be shared.
package archlint.rules.capacity.volume_conflict

import data.archlint.lib.filters
import data.archlint.lib.messages
import data.archlint.lib.placement
import data.archlint.lib.remedies
import data.archlint.lib.report
import data.archlint.lib.volumes
import data.archlint.lib.words

findings contains finding if {
	placement.obstacle == "volume"
	volume := filters.volumes_out_of_reach(filters.closest(filters.judged)[0], filters.needs)[0]
	finding := report.finding({
		"message": $"{messages.unschedulable}: no node that takes the pod can use {volume.by}, for its claim {volume.name}",
		"path": volume.path,
		"key": "affinity",
		"label": "its volume is on other nodes",
		"details": array.concat(messages.pool_rejections, _own_selection),
		"advice": "Let the pod run where the volume is, or correct the nodes that the volume names.",
		"remedies": remedies.tolerate_pools(filters.tainted_pools),
	})
}

findings contains finding if {
	not placement.idle
	some claim in volumes.declared
	index := volumes.refused_modes(claim)[0]
	mode := claim.spec.accessModes[index]
	class := volumes.resolved(claim.class)
	finding := report.finding({
		"message": concat("", [
			$"{words.subject} stays Pending on {data.profile.name}{words.consequence}: ",
			$"it asks for {mode}, which StorageClass {class} does not offer",
		]),
		"path": array.concat(claim.at, ["spec", "accessModes", index]),
		"key": $"mode/{claim.name}",
		"label": $"{class} offers {words.list(volumes.offered_modes(class))}",
		"details": [$"{mode} is offered by {words.list(_classes_with(mode))}" | count(_classes_with(mode)) > 0],
		"advice": $"Use a class that offers {mode}. If one node at a time is enough, ask for ReadWriteOnce.",
		"remedies": [remedies.unsafe(remedy) | some remedy in array.concat(
			[remedies.set_field(claim.path, other) | some other in array.slice(_classes_with(mode), 0, 1)],
			[remedies.set_field(array.concat(claim.at, ["spec", "accessModes", index]), "ReadWriteOnce")],
		)],
	})
}

_own_selection := [$"The pod {messages.selection_text(filters.needs.terms)}." | count(filters.needs.terms[0]) > 0]

_classes_with(mode) := sort({class | some class, modes in data.profile.storageAccessModes; mode in modes})
