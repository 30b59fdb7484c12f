package archlint.lib.report

import data.archlint.lib.placement
import data.archlint.lib.remedies

# METADATA
# description: A finding on the line of an image. Its key leaves the tag out, so that it survives an upgrade.
image_finding(image, more) := finding(object.union(
	{"path": image.path, "image": image.reference, "key": $"{image.container} {image.repository}"},
	more,
))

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
# description: A finding's `level`, which is a notice for an image that may not be pushed yet.
unpublished_level(image) := "notice" if {
	some word in data.release.ciWords
	_is_part(word, image.reference)
} else := "notice" if {
	regex.match(`:v?0\.0\.0([-_][\w.-]*)?$`, image.reference)
} else := null

_is_part(word, reference) if contains(_delimited(reference), _delimited(word))

# A template may put a prefix or a suffix around a version.
_is_part(word, reference) if {
	contains(word, ".")
	contains(reference, word)
}

_delimited(text) := concat("", ["/", strings.replace_n({":": "/", "@": "/"}, text), "/"])

# The failure is a proof unless the pod might well never reach those nodes.
_level_on(nodes) := "warning" if {
	placement.image_verdict != "cannot-start"
	every node in nodes {
		not node.certain
	}
} else := null
