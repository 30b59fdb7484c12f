# METADATA
# title: A container downloads a binary for one architecture and can land on another
# description: |
#   Fires when a container's command, arguments, environment or a script that it mounts from a ConfigMap of the release
#   fetches a file whose address names an architecture, and the pod can reach a node of another. It is silent where
#   the script chooses by architecture, or only mentions the address.
# custom:
#   level: warning
#   advice: Build the address from `uname -m`, put the tool in the image, or keep the pod on that architecture.
package archlint.rules.operators.arch_specific_download

import data.archlint.lib.placement
import data.archlint.lib.platforms
import data.archlint.lib.remedies
import data.archlint.lib.report
import data.archlint.lib.words

findings contains finding if {
	count(input.workload.downloads) > 0
	not placement.idle
	some download in input.workload.downloads
	nodes := [node | some node in placement.reachable; not _is_served(node, download)]
	arches := {node.arch | some node in nodes}
	count(arches) > 0
	where := $"the {words.either(arches)} nodes that it can reach on {data.profile.name}"
	finding := report.finding({
		"message": $"{words.subject} downloads {download.url}, which cannot run on {where}",
		"path": download.path,
		"label": $"for {download.arch} only",
		"details": array.concat(
			sort({$"{node.pool}: {platforms.name(node)}" | some node in nodes}),
			[$"container {download.container} fetches it{_through(download)}"],
		),
		"advice": "Build the address from `uname -m`, or put the tool in the image.",
		"key": $"{download.container}/{download.file}",
		"remedies": [remedies.select_nodes({"kubernetes.io/arch": download.arch}) | _can_reach(download.arch)],
	})
}

# A container that also fetches this file for the node's architecture is taken to choose between them.
_is_served(node, download) if {
	some other in input.workload.downloads
	other.container == download.container
	[node.arch, other.arch] in {[node.arch, node.arch], ["amd64", "386"], ["arm64", "arm"]}
	other.file == download.file
}

_through(download) := $" in {download.script}" if {
	download.script
} else := ""

_can_reach(arch) if {
	some node in placement.reachable
	node.arch == arch
}
