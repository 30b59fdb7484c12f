# METADATA
# title: An arm64 node would fall back to a 32-bit build
# description: >-
#   The image has a 32-bit ARM build but no arm64 one. containerd pulls it on an arm64 node, but many arm64 CPUs
#   cannot run 32-bit code, and there the container dies with "exec format error".
# custom:
#   level: warning
#   traits: [judges-image]
#   advice: Publish the image for linux/arm64, or keep the pod off arm64 nodes.
package archlint.rules.images.image_arm32_only

import data.archlint.lib.images
import data.archlint.lib.messages
import data.archlint.lib.placement
import data.archlint.lib.report
import data.archlint.lib.words

findings contains finding if {
	placement.image_verdict
	not placement.idle
	some image in images.known
	nodes := placement.nodes_where(image, "fallback")
	count(nodes) > 0
	narrow := messages.platform_names([build | some build in image.platforms; build.arch == "arm"])
	finding := report.failing_image_finding(image, nodes, {
		"message": concat("", [
			$"{words.subject} may not start on the arm64 nodes of {data.profile.name}: ",
			$"for ARM, {image.reference} has only a 32-bit build ({narrow})",
		]),
		"label": $"no build for {messages.platform_names(nodes)}",
		"details": [$"{messages.node_name(node)}: {_symptom}" | some node in nodes],
		"advice": messages.or_select_nodes($"Use an image that is published for {messages.platform_names(nodes)}"),
		"wantedPlatforms": report.wanted_platforms(image, nodes, placement.reachable),
	})
}

_symptom := `pulls the 32-bit build, which dies with "exec format error" on a CPU that runs only 64-bit code`
