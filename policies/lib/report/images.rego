package archlint.lib.report

import data.archlint.lib.images
import data.archlint.lib.messages
import data.archlint.lib.placement
import data.archlint.lib.remedies
import data.archlint.lib.words

# METADATA
# description: A finding on the line of an image. Its key leaves the tag out, so that it survives an upgrade.
image_finding(image, more) := finding(object.union_n([
	{"path": image.path, "image": image.reference, "key": $"{image.container} {image.repository}"},
	more,
	{
		"details": array.concat(object.get(more, "details", []), _origin_details(image)),
		"related": [object.union(image.declaration.location, {"message": "declared here"}) | _involves_declaration(image)],
	},
]))

# METADATA
# description: A finding that an image does not start on some reachable nodes, with the selectors that would avoid them.
failing_image_finding(image, nodes, more) := image_finding(image, object.union(
	{
		"level": _level_on(nodes),
		"remedies": [remedies.select_nodes(selector) | some selector in remedies.safe_selectors],
	},
	more,
))

# METADATA
# description: |
#   A finding's `wantedPlatforms`: those of all the nodes, if a later tag might have what the `failing` ones lack.
#   An image seldom gains an operating system.
wanted_platforms(image, failing, nodes) := wanted if {
	image.origin == "registry"
	every node in failing {
		node.os in {build.os | some build in image.platforms}
	}
	wanted := sort({object.filter(node, ["os", "arch", "variant"]) | some node in nodes})
} else := null

# METADATA
# description: A finding's `level`, which is a notice for an image that may not be pushed yet.
unpublished_level(image) := "notice" if {
	some pieces in data.release.ciImages
	every piece in pieces {
		_has_piece(image.reference, piece)
	}
} else := "notice" if {
	contains(image.reference, "0.0.0")
	regex.match(`:v?0\.0\.0([-_][\w.-]*)?$`, image.reference)
} else := null

_has_piece(reference, piece) if contains(_delimited(reference), _delimited(piece.name))

_has_piece(reference, piece) if {
	name := array.reverse(split(reference, "/"))[0]
	some tag in array.slice(split(name, ":"), 1, 3)

	# A template may put a prefix or a suffix around a version.
	contains(_between_dashes(tag), _between_dashes(trim_prefix(piece.tag, "sha256:")))
}

_delimited(text) := concat("", ["/", strings.replace_n({":": "/", "@": "/"}, text), "/"])

_between_dashes(tag) := concat("", ["-", strings.replace_n({"_": "-", "@": "-"}, trim_prefix(tag, "v")), "-"])

_origin_details(image) := array.concat(
	[$"the image was read from {words.list(image.builtIn)}" | image.builtIn],
	[_about_declaration(image) | _involves_declaration(image)],
)

_involves_declaration(image) if image.origin == "declared"

_involves_declaration(image) if count(images.unmet_claims(image, image.platforms)) > 0

_about_declaration(image) := $"its platforms are only declared, by {messages.declaration(image)}" if {
	image.origin == "declared"
} else := concat("", [
	$"{messages.declaration(image)} declares ",
	$"{messages.platform_names(images.unmet_claims(image, image.platforms))}, which the image lacks",
])

# The failure is a proof unless the pod might well never reach those nodes.
_level_on(nodes) := "warning" if {
	placement.image_verdict != "cannot-start"
	every node in nodes {
		not node.certain
	}
} else := null
