# METADATA
# title: An image has no build for a node that the pod can reach
# description: >-
#   The scheduler never looks at images, so a pod lands on any node that its selectors and tolerations allow. If the
#   image is an index without that platform, the pull fails with "no match for platform in manifest". If it is a single
#   manifest, the pull succeeds and the container dies with "exec format error". It is a warning where reaching the
#   node hangs on a label that the profile leaves open, or where the image's only arm64 builds are for later variants.
# custom:
#   level: error
#   traits: [judges-image]
#   advice: Publish the image for that platform, or keep the pod off those nodes with a nodeSelector.
package archlint.rules.images.image_platform_mismatch

import data.archlint.lib.images
import data.archlint.lib.messages
import data.archlint.lib.placement
import data.archlint.lib.report

findings contains finding if {
	placement.image_verdict
	not placement.idle
	some image in images.known
	nodes := placement.nodes_where(image, "none")
	count(nodes) > 0
	lacking := messages.platform_names(nodes)
	finding := report.failing_image_finding(image, nodes, object.union(_doubt(image, nodes), {
		"message": $"{messages.fails_to_start(nodes)}: {image.reference} has no build for {lacking}",
		"label": _published(image),
		"details": array.concat(
			[$"{messages.node_name(node)}: {_symptom(image, node)}" | some node in nodes],
			[$"the image is {_published(image)}"],
		),
		"advice": messages.or_select_nodes(_remedy(image, lacking)),
		"wantedPlatforms": report.wanted_platforms(image, nodes, placement.reachable),
	}))
}

# Only a value that places the pod can keep it off those nodes.
placement_findings contains finding if some finding in findings

# arm64 nodes are thought all to report v8, and so to pass over a v8.2 or v9 build, but that is no proof.
_doubt(image, nodes) := {"level": "warning"} if {
	{node.arch | some node in nodes} == {"arm64"}
	some build in image.platforms
	[build.os, build.arch] == [nodes[0].os, "arm64"]
	build.variant
} else := {}

_published(image) := "published for no platform" if count(image.platforms) == 0

else := $"{_how_known(image)} only for {messages.platform_names(image.platforms)}"

_how_known(image) := image.origin if image.origin in {"built", "declared"}

else := "published"

_symptom(image, node) := `the pull fails with "no match for platform in manifest" (ImagePullBackOff)` if {
	_is_index(image)
} else := `the runtime refuses an image for another operating system or Windows build` if {
	_needs_other_system(image, node)
} else := `the pull succeeds, and the container dies with "exec format error" (CrashLoopBackOff)` if {
	image.kind == "manifest"
} else := `expect "exec format error", or "no match for platform in manifest" if the image is an index`

_is_index(image) if image.kind == "index"

_is_index(image) if count(image.platforms) > 1

_needs_other_system(image, node) if image.platforms[0].os != node.os

_needs_other_system(image, node) if [node.os, node.arch] == ["windows", image.platforms[0].arch]

_remedy(image, lacking) := $"Build the image for {lacking} too, and give every build to --built" if {
	image.origin == "built"
} else := $"Pin the digest of an index that has {lacking}, not that of one build" if {
	image.kind == "manifest"
	contains(image.reference, "@")
} else := $"Use an image that is published for {lacking}"
