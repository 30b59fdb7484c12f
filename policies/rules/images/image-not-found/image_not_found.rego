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

findings contains image_findings.about(image, fields) if {
	not placement.idle
	some image in input.workload.images
	image.status == "not-found"
	fields := {
		"message": $"{image_findings.cannot_start}: {image.reference} does not exist",
		"label": $"not found at {image.registry}",
		"details": [$"{image.registry} has no such tag or digest, so the pull fails (ImagePullBackOff)"],
		"advice": "Correct the tag. If it is pushed later, declare its platforms under images in the config.",
		"level": image_findings.unpublished_level(image),
	}
}
