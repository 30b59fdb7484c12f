# METADATA
# title: The registry has no such tag or digest
# description: >-
#   The registry answered 404 for the image, so the pod would stay in ImagePullBackOff. It is a notice for a 0.0.0 tag,
#   and for an image that only a chart's ci/ values name, since those are often pushed later or never.
# custom:
#   level: warning
#   advice: Correct the tag. If the image is built after the merge, declare its platforms under images in the config.
package archlint.rules.images.image_not_found

import data.archlint.lib.image_findings
import data.archlint.lib.placement
import data.archlint.lib.words

findings contains _finding(image, image_findings.cannot_start) if {
	not placement.idle
	some image in input.workload.images
	image.status == "not-found"
}

findings contains _finding(image, $"{words.subject} leads to pods that cannot start on {data.profile.name}") if {
	count(image_findings.spawned_images) > 0
	not placement.idle
	some image in image_findings.spawned_images
	image.status == "not-found"
}

_finding(image, breakage) := image_findings.about(image, {
	"message": $"{breakage}: {image.reference} does not exist",
	"label": $"not found at {image.registry}",
	"details": [$"{image.registry} has no such tag or digest, so the pull fails (ImagePullBackOff)"],
	"advice": "Correct the tag. If it is pushed later, declare its platforms under images in the config.",
	"level": image_findings.unpublished_level(image),
})
