# METADATA
# title: An arm64 node would fall back to a 32-bit build
# description: >-
#   The image has a 32-bit ARM build but no arm64 one. containerd pulls it on an arm64 node, but many arm64 CPUs
#   cannot run 32-bit code, and there the container dies with "exec format error".
# custom:
#   level: warning
#   advice: Publish the image for linux/arm64, or keep the pod off arm64 nodes.
package archlint.rules.images.image_arm32_only

import data.archlint.lib.image_findings
import data.archlint.lib.images
import data.archlint.lib.placement
import data.archlint.lib.words

findings contains image_findings.failing(image, nodes, fields) if {
	image_findings.verdict
	not placement.idle
	some image in images.known
	nodes := image_findings.nodes_where(image, "fallback")
	count(nodes) > 0
	narrow := image_findings.names([build | some build in image.platforms; build.arch == "arm"])
	fields := {
		"message": concat("", [
			$"{words.subject} may not start on the arm64 nodes of {data.profile.name}: ",
			$"for ARM, {image.reference} has only a 32-bit build ({narrow})",
		]),
		"label": $"no build for {image_findings.names(nodes)}",
		"details": [$"{image_findings.place(node)}: {_symptom}" | some node in nodes],
		"advice": image_findings.or_select($"Use an image that is published for {image_findings.names(nodes)}"),
	}
}

_symptom := `pulls the 32-bit build, which dies with "exec format error" on a CPU that runs only 64-bit code`
