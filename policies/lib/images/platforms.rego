# METADATA
# description: Matches a node to an image's builds as containerd does. Both sides arrive normalised.
package archlint.lib.platforms

# METADATA
# description: |
#   "native", "fallback" (an arm64 node is left with a 32-bit build, which some CPUs cannot run) or "none".
support(node, builds) := "native" if {
	some build in builds
	_native(node, build)
} else := "fallback" if {
	node.arch == "arm64"
	some build in builds
	build.arch == "arm"
	build.os == node.os
} else := "none"

# METADATA
# description: The build that the node pulls, where one is native.
chosen(node, builds) := max({[build.arch == node.arch, _level(build), build] |
	some build in builds
	_native(node, build)
})[2]

# METADATA
# description: Such as linux/arm/v7 or windows/amd64:10.0.20348.
name(platform) := concat("", [
	platform.os, "/", platform.arch,
	_suffix("/", object.get(platform, "variant", "")),
	_suffix(":", object.get(platform, "osVersion", "")),
])

_suffix(_, "") := ""

_suffix(separator, text) := concat("", [separator, text]) if text != ""

_native(node, build) if {
	build.os == node.os
	_cpu_runs(node, build)
	not _other_windows(node, build)
}

_cpu_runs(node, build) if {
	build.arch == node.arch
	_level(build) <= _level(node)
}

_cpu_runs(node, build) if [node.os, node.arch, build.arch] == ["linux", "amd64", "386"]

# A node runs the variants at or below its own. One that is not a number is above every node's.
_level(platform) := object.get({"amd64": 1, "arm": 7, "arm64": 8}, platform.arch, 0) if {
	not platform.variant
} else := to_number(substring(platform.variant, 1, -1)) if {
	regex.match(`^v[1-9]\d*(\.\d)?$`, platform.variant)
} else := 1000

_other_windows(node, build) if {
	node.osVersion != build.osVersion
	not _steps_down(split(node.osVersion, "."), split(build.osVersion, "."))
}

# From Server 2022 (build 20348) on, a host also runs the older builds back to that one.
_steps_down([major, minor, host], [major, minor, guest]) if {
	to_number(guest) >= 20348
	to_number(guest) <= to_number(host)
}
