# METADATA
# title: The newest release of an image lacks a platform that the config declares
# description: >-
#   Needs --require-images or --deep. The image's tag is not pushed yet, so the verdict rests on the config's
#   declaration, but the newest release in the same repository lacks a declared platform. It is a notice where the pod
#   can reach no node of that platform.
# custom:
#   level: warning
#   advice: Correct the declaration. If this change adds the platform, pass the image with --built.
package archlint.rules.images.image_declaration_doubtful

import data.archlint.lib.images
import data.archlint.lib.messages
import data.archlint.lib.placement
import data.archlint.lib.platforms
import data.archlint.lib.report
import data.archlint.lib.words

findings contains finding if {
	not placement.idle
	some image in array.concat(input.workload.images, [pod.image | some pod in input.workload.spawned])
	release := image.newestRelease
	unmet := images.unmet_claims(image, release.platforms)
	count(unmet) > 0
	lacking := messages.platform_names(unmet)
	finding := report.image_finding(image, {
		"message": concat("", [
			$"{words.subject} relies on a doubtful declaration on {data.profile.name}: {image.reference} is ",
			$"declared for {lacking}, which the newest release, {release.tag}, lacks",
		]),
		"label": $"{release.tag} has no build for {lacking}",
		"details": [$"this tag is not pushed yet, and {release.tag} {_builds_of(release)}"],
		"advice": $"Correct the declaration. If this change adds {lacking}, pass the image with --built.",
		"level": _level(image),
	})
}

_builds_of(release) := "is published for no platform" if count(release.platforms) == 0

else := $"is published only for {messages.platform_names(release.platforms)}"

_level(image) := null if {
	some node in placement.reachable
	platforms.support(node, image.platforms) == "native"
	platforms.support(node, image.newestRelease.platforms) != "native"
} else := "notice"
