# METADATA
# title: An image is handed to an operator, and was not checked
# description: >-
#   A flag, a variable or a ConfigMap names an image that no container of the source runs. Either no convention or
#   entry of spawnedPods says that a pod is made from it, or it was only guessed to be one and could not be looked up.
#   There is one notice for a source, on the first such image.
# custom:
#   level: notice
#   advice: If pods are made from it, describe them under spawnedPods in the config.
package archlint.rules.operators.unchecked_image

import data.archlint.lib.report

source_findings contains finding if {
	handed := input.source.handedImages
	first := handed[0]
	finding := report.finding({
		"message": _message(handed),
		"path": first.path,
		"evidence": object.get(first, "evidence", null),
		"label": "not checked",
		"details": array.concat(
			[_describe(image) | some image in array.slice(handed, 0, _most_shown)],
			[$"and {count(handed) - _most_shown} more" | count(handed) > _most_shown],
		),
		"advice": "If pods are made from an image, describe them under spawnedPods in the config.",
	})
}

_most_shown := 8

_message(handed) := $"{handed[0].reference} is handed to a workload, which may start it, and was not checked" if {
	count(handed) == 1
} else := $"{count(handed)} images are handed to workloads, which may start them, and were not checked"

_describe(image) := concat("", [
	$"{image.reference}, in {image.setting} of {image.object}",
	concat("", [", could not be looked up" | image.wasSought]),
])
