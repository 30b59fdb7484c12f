# METADATA
# description: Whether the workload's images start on a node.
package archlint.lib.images

import data.archlint.lib.platforms

# METADATA
# description: The workload's images whose platforms are known.
known := [image | some image in input.workload.images; image.status == "known"]

# METADATA
# description: The images of the spawned pods that are sure to be created. One found by convention may never run.
spawned := [pod.image | some pod in input.workload.spawned; pod.runs != "unknown"]

# METADATA
# description: |
#   What becomes of a known image on a node: "native", "fallback", "none" or, with --deep, "wrong-binary".
outcome(node, image) := "wrong-binary" if {
	image.executables
	wrong_binary(node, image)
} else := platforms.support(node, _builds(image))

# METADATA
# description: The executable in the build that the node pulls, if the node's CPU cannot run it.
wrong_binary(node, image) := [executable |
	some executable in image.executables
	executable.platform == platforms.chosen(node, image.platforms)
	not executable.arch in {node.arch, object.get({"amd64": "386", "arm64": "arm"}, node.arch, "")}
][0]

# METADATA
# description: The platforms that the config declares for an image, and that none of these builds would serve.
unmet_claims(image, builds) := [claim |
	some claim in image.declaration.platforms
	platforms.support(claim, builds) != "native"
]

# METADATA
# description: Holds for an image whose reference no runtime would accept.
malformed(image) if image.registry == ""

# METADATA
# description: Holds when every known image runs natively on the node.
all_run_on(node) if {
	every image in known {
		outcome(node, image) == "native"
	}
}

# METADATA
# description: The images' part of the verdict for a pod that can reach these nodes; undefined if they are no obstacle.
verdict_on(nodes) := "cannot-start" if {
	count(nodes) > 0
	every node in nodes {
		_one_fails_on(node)
	}
} else := "may-fail" if {
	some node in nodes
	not all_run_on(node)
} else := "unverified" if {
	count(known) < count(input.workload.images)
}

_one_fails_on(_) if {
	some image in input.workload.images
	malformed(image)
}

_one_fails_on(node) if {
	some image in known
	outcome(node, image) in {"none", "wrong-binary"}
}

# No variant is compared when a single manifest is pulled, and 64-bit variants are a matter of the CPU's age.
_builds(image) := [object.remove(build, ["variant"]) | some build in image.platforms] if {
	image.kind == "manifest"
	image.platforms[0].arch != "arm"
} else := image.platforms
