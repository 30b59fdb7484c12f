# METADATA
# title: An arch pin keeps the pod off nodes that could run it
# description: >-
#   A nodeSelector or required affinity on the arch label keeps the pod off a pool that would otherwise take it,
#   although every one of its images is published for that pool. It stays quiet while any image is unverified, where
#   the pod downloads a binary for one arch, and for a DaemonSet that has a sibling for the other nodes.
# custom:
#   level: notice
#   advice: Remove the pin, unless it is there for cost or speed.
package archlint.rules.images.needless_arch_pin

import data.archlint.lib.images
import data.archlint.lib.labels
import data.archlint.lib.messages
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.remedies
import data.archlint.lib.report
import data.archlint.lib.selection
import data.archlint.lib.words

findings contains finding if {
	count(placement.arch_requirements) > 0
	placement.active
	count(placement.reachable) > 0
	_all_images_known
	count(_usable) > 0
	not _has_another_reason
	finding := report.finding({
		"message": concat("", [
			$"{words.subject} is pinned off {words.list({node.pool | some node in _usable})} on {data.profile.name}, ",
			$"although all its images are published for {messages.platform_names(_usable)}",
		]),
		"path": placement.arch_pins[0],
		"label": "the images do not need this pin",
		"advice": _advice,
		"remedies": [remedy | _removable; some remedy in _removals],
	})
}

_images := array.concat(input.workload.images, [spawned.image | some spawned in input.workload.spawned])

# An operator adds containers of its own to a partial pod.
_all_images_known if {
	not input.workload.partial
	count(input.workload.images) > 0
	every image in _images {
		image.status == "known"
	}
}

_usable := [node |
	some node in placement.kept_off_by_arch
	every image in _images {
		images.outcome(node, image) == "native"
	}
]

_removals := sort({remedy | some pin in placement.arch_requirements; some remedy in remedies.drop_requirement(pin)})

_removable if count(_usable) == count(placement.kept_off_by_arch)

_advice := "Remove the pin, unless it is there for cost or speed." if _removable

else := concat("", [
	$"Widen the pin to allow {messages.platform_names(_usable)}. ",
	"Do not remove it: it keeps the pod off other nodes that its images cannot run on.",
])

_has_another_reason if count(input.workload.downloads) > 0

_has_another_reason if {
	some requirement in placement.arch_requirements
	pod.from_runtime_class(requirement)
}

# Without its pin, one DaemonSet of a set with one for each arch would run beside the others.
_has_another_reason if {
	pod.is_daemon
	some sibling in data.release.daemonSets
	some term in selection.only(selection.terms(sibling), labels.arch)
	count(term) > 0
	some node in _usable
	labels.match(term, {labels.arch: node.arch})
}
