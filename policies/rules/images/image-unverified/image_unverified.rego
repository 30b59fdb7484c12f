# METADATA
# title: An image's platforms could not be learnt
# description: >-
#   The registry refused access, limited requests or could not be reached, or the run is offline and the lock lacks the
#   image. Nothing is claimed about where the image runs. It also fires when --deep could not read an image's layers.
#   It is a notice for a 0.0.0 tag, for an image that only a chart's ci/ values name, and for a spawned pod's.
# custom:
#   level: warning
#   traits: [judges-image]
#   advice: Log in with docker login, commit a lock written by arch-lint lock, or declare the platforms in the config.
package archlint.rules.images.image_unverified

import data.archlint.lib.images
import data.archlint.lib.placement
import data.archlint.lib.report
import data.archlint.lib.words

findings contains report.image_finding(image, _wording(image, report.unpublished_level(image))) if {
	not placement.idle
	some image in input.workload.images
	image.reason
	not images.malformed(image)
}

findings contains report.image_finding(image, _wording(image, "notice")) if {
	count(images.spawned) > 0
	not placement.idle
	some image in images.spawned
	image.reason
	not images.malformed(image)
}

_wording(image, level) := {
	"message": $"{words.subject} is unverified on {data.profile.name}: {_gap(image)}",
	"label": "unverified",
	"details": [_why(image)],
	"advice": _advice(image),
	"cause": $"{image.status} {_why(image)}",
	"level": level,
}

_gap(image) := $"--deep could not read the executables of {image.reference}" if image.status == "known"

else := $"the platforms of {image.reference} are unknown"

_why(image) := image.reason if contains(image.reason, image.registry)

else := $"{image.registry}: {image.reason}"

_advice(image) := "Its listed platforms were still checked. Remove the obstacle, or check it without --deep." if {
	image.status == "known"
} else := $"Run docker login {image.registry} first, or declare the platforms under images in the config." if {
	startswith(image.reason, "access was denied")
} else := "Commit a lock written by arch-lint lock, or declare the platforms under images in the config."
