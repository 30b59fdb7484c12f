# METADATA
# title: The registry has no such tag or digest
# description: >-
#   The registry answered 404 for the image, so the pod would stay in ImagePullBackOff. It is a notice for a 0.0.0 tag,
#   and for an image that only a chart's ci/ values name, since those are often pushed later or never.
# custom:
#   level: warning
#   advice: Correct the tag. If the image is pushed later, pass it with --built, or declare its platforms in the config.
package archlint.rules.images.image_not_found

import data.archlint.lib.images
import data.archlint.lib.messages
import data.archlint.lib.placement
import data.archlint.lib.report
import data.archlint.lib.words

findings contains report.image_finding(image, _wording(image, messages.cannot_start)) if {
	not placement.idle
	some image in input.workload.images
	image.status == "not-found"
}

findings contains report.image_finding(image, _wording(image, breakage)) if {
	count(images.spawned) > 0
	not placement.idle
	some image in images.spawned
	image.status == "not-found"
	breakage := $"{words.subject} leads to pods that cannot start on {data.profile.name}"
}

_wording(image, breakage) := {
	"message": $"{breakage}: {image.reference} does not exist",
	"label": $"not found at {image.registry}",
	"details": [$"{image.registry} has no such tag or digest, so the pull fails (ImagePullBackOff)"],
	"advice": "Correct the tag. If it is pushed later, declare its platforms under images in the config.",
	"piece": "probably-tag",
	"level": report.unpublished_level(image),
}
