# METADATA
# title: An image's build holds an executable for another CPU
# description: >-
#   Needs --deep. The image lists the node's platform, but the program that the container starts, or that program's
#   interpreter, was compiled for another architecture. The pull succeeds and the container dies with
#   "exec format error".
# custom:
#   level: error
#   traits: [judges-image]
#   advice: Compile each build for its own platform, as with GOARCH=$TARGETARCH, and publish the image again.
package archlint.rules.images.image_binary_mismatch

import data.archlint.lib.images
import data.archlint.lib.messages
import data.archlint.lib.placement
import data.archlint.lib.report

findings contains finding if {
	not placement.idle
	some image in images.known
	image.executables
	nodes := placement.nodes_where(image, "wrong-binary")
	count(nodes) > 0
	first := images.wrong_binary(nodes[0], image)
	finding := report.failing_image_finding(image, nodes, {
		"message": $"{messages.fails_to_start(nodes)}: {first.path} in {image.reference} is compiled for {first.arch}",
		"label": $"the {messages.platform_names([first.platform])} build holds a program for {first.arch}",
		"details": [_detail(node, images.wrong_binary(node, image)) | some node in nodes],
		"advice": messages.or_select_nodes("Compile each build of the image for its own platform"),
	})
}

_detail(node, binary) := concat("", [
	messages.node_name(node),
	$": {binary.path} is for {binary.arch}, ",
	`so the container dies with "exec format error" (CrashLoopBackOff)`,
])
