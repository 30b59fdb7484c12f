# METADATA
# title: An image's build holds an executable for another CPU
# description: >-
#   Needs --deep. The image lists the node's platform, but the program that the container starts, or that program's
#   interpreter, was compiled for another architecture. The pull succeeds and the container dies with
#   "exec format error".
# custom:
#   level: error
#   advice: Compile each build for its own platform, as with GOARCH=$TARGETARCH, and publish the image again.
package archlint.rules.images.image_binary_mismatch

import data.archlint.lib.image_findings
import data.archlint.lib.images
import data.archlint.lib.placement

findings contains image_findings.failing(image, nodes, fields) if {
	not placement.idle
	some image in images.known
	image.executables
	nodes := image_findings.nodes_where(image, "wrong-binary")
	count(nodes) > 0
	first := images.wrong_binary(nodes[0], image)
	fields := {
		"message": $"{image_findings.breakage(nodes)}: {first.path} in {image.reference} is compiled for {first.arch}",
		"label": $"the {image_findings.names([first.platform])} build holds a program for {first.arch}",
		"details": [_detail(node, images.wrong_binary(node, image)) | some node in nodes],
		"advice": image_findings.or_select("Compile each build of the image for its own platform"),
	}
}

_detail(node, binary) := concat("", [
	image_findings.place(node),
	$": {binary.path} is for {binary.arch}, ",
	`so the container dies with "exec format error" (CrashLoopBackOff)`,
])
