# METADATA
# description: What the findings of the image rules have in common.
package archlint.lib.image_findings

import data.archlint.lib.images
import data.archlint.lib.labels
import data.archlint.lib.placement
import data.archlint.lib.platforms
import data.archlint.lib.words

# METADATA
# description: Undefined when the images are no obstacle.
verdict := images.verdict_on(placement.reachable)

# METADATA
# description: The reachable node shapes on which the image has this outcome.
nodes_where(image, wanted) := [node | some node in placement.reachable; images.outcome(node, image) == wanted]

# METADATA
# description: The images of the spawned pods that are sure to be created. One found by convention may never run.
spawned_images := [spawned.image | some spawned in input.workload.spawned; spawned.runs != "unknown"]

# METADATA
# description: A finding on the line of an image. Its key leaves the tag out, so that it survives an upgrade.
about(image, fields) := object.union(
	{"path": image.path, "image": image.reference, "key": $"{image.container} {image.repository}"},
	fields,
)

# METADATA
# description: A finding that an image does not start on some reachable nodes, with the selectors that would avoid them.
failing(image, nodes, fields) := about(image, object.union(
	{"level": _certainty(nodes), "remedies": [{"action": "select", "labels": pairs} | some pairs in _selectors]},
	fields,
))

# METADATA
# description: Such as "Job db cannot start on prod", or "Job db fails whenever it lands on linux/arm64 in prod".
breakage(nodes) := cannot_start if count(nodes) == count(placement.reachable)

else := _fails_on(nodes)

_fails_on(nodes) := $"{words.subject} fails whenever it lands on {names(nodes)} in {data.profile.name}"

cannot_start := $"{words.subject} cannot start on {data.profile.name}{words.consequence}"

# METADATA
# description: The platforms of nodes or builds, in words.
names(items) := words.list({platforms.name(item) | some item in items})

# METADATA
# description: Such as "workers (linux/arm64)".
place(node) := $"{node.pool} ({platforms.name(node)})" if node.certain

else := $"{node.pool} ({platforms.name(node)}, if it has the labels that the pod selects)"

# METADATA
# description: Ends the advice with the selector that would do, if there is one.
or_select(advice) := $"{advice}, or keep the pod off those nodes with the nodeSelector {concat(", ", pairs)}." if {
	count(_selectors) > 0
	pairs := sort([$"{key}: {value}" | some key, value in _selectors[0]])
} else := $"{advice}."

# METADATA
# description: The cap on a finding's level. An image that may not be pushed yet is only a notice.
unpublished_level(image) := "notice" if {
	some word in data.release.ciWords
	_is_part(word, image.reference)
} else := "notice" if {
	regex.match(`:v?0\.0\.0([-_][\w.-]*)?$`, image.reference)
} else := "error"

_is_part(word, reference) if contains(_delimited(reference), _delimited(word))

# A template may put a prefix or a suffix around a version.
_is_part(word, reference) if {
	contains(word, ".")
	contains(reference, word)
}

_delimited(text) := concat("", ["/", strings.replace_n({":": "/", "@": "/"}, text), "/"])

# The failure is a proof unless the pod might well never reach those nodes.
_certainty(nodes) := "warning" if {
	verdict != "cannot-start"
	every node in nodes {
		not node.certain
	}
} else := "error"

_selectors := _safe(["os"]) if {
	count(_safe(["os"])) > 0
} else := _safe(["arch"]) if {
	count(_safe(["arch"])) > 0
} else := _safe(["os", "arch"])

# The selectors on these fields that leave some reachable node, and only nodes that run every image.
_safe(fields) := sort({selector |
	some node in placement.reachable
	shared := object.filter(node, fields)
	every twin in [other | some other in placement.reachable; object.filter(other, fields) == shared] {
		images.all_run_on(twin)
	}
	selector := {{"os": labels.os, "arch": labels.arch}[field]: node[field] | some field in fields}
})
