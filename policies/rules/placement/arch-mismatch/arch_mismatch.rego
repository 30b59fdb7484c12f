# METADATA
# title: The pod is pinned to an architecture that the cluster lacks
# description: >-
#   The pod's nodeSelector or required node affinity on kubernetes.io/arch, or its beta twin, alone rules out every
#   pool. A DaemonSet for another architecture is left alone when the same source has one for this cluster's.
# custom:
#   level: error
#   advice: If the images are published for the cluster's architecture, lift the pin or add that architecture to it.
package archlint.rules.placement.arch_mismatch

import data.archlint.lib.filters
import data.archlint.lib.images
import data.archlint.lib.labels
import data.archlint.lib.messages
import data.archlint.lib.nodes
import data.archlint.lib.placement
import data.archlint.lib.platforms
import data.archlint.lib.pod
import data.archlint.lib.remedies
import data.archlint.lib.report
import data.archlint.lib.words

findings contains finding if {
	placement.obstacle == "arch"
	finding := report.finding({
		"message": messages.unschedulable,
		"path": pod.requirement_path(_pins[0]),
		"label": $"{messages.demand(_pins[0])}, but the nodes are {words.either(_arches)}",
		"details": messages.pool_rejections,
		"advice": _advice,
		"remedies": _remedies,
	})
}

_arches contains node.platform.arch if some node in nodes.kinds

# Where a pod has several, one that no node meets is to blame before one that only contradicts another.
_pins := array.concat([pin | some pin in every_pin; not _met(pin)], [pin | some pin in every_pin; _met(pin)]) if {
	every_pin := [pin | some term in filters.needs.terms; some pin in term; pin.key == labels.arch]
}

_met(pin) if {
	some arch in _arches
	labels.accepts(pin, arch)
}

_runnable_arches := sort({node.platform.arch | some node in nodes.kinds; images.all_run_on(node.platform)})

_remedies := remedies.distinct(array.flatten([_loosen(pin) | some pin in _pins; count(_runnable_arches) > 0]))

_loosen(pin) := array.concat(remedies.drop_requirement(pin), _widen(pin)) if pin.path[0] == "nodeSelector"

else := array.concat(_widen(pin), remedies.drop_requirement(pin))

_widen(pin) := array.flatten([remedies.accept_value(pin, arch) | some arch in _runnable_arches])

_advice := $"The pin is needed: {words.list(_lacking)}. Publish builds for {wanted}, or add a pool." if {
	count(_runnable_arches) == 0
	wanted := words.either({platforms.name(node.platform) | some node in nodes.kinds})
} else := $"If its images are published for {words.either(_runnable_arches)}, lift or widen the pin." if {
	count(images.known) < count(input.workload.images)
} else := $"Lift the pin, or let it accept {words.either(_runnable_arches)}."

_lacking contains $"{image.reference} has only {builds}" if {
	some image in images.known
	some node in nodes.kinds
	images.outcome(node.platform, image) != "native"
	builds := words.list({platforms.name(build) | some build in image.platforms})
}
