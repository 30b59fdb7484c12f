package archlint.lib.messages

import data.archlint.lib.placement
import data.archlint.lib.platforms
import data.archlint.lib.remedies
import data.archlint.lib.words

# METADATA
# description: Such as "Job db cannot start on prod", or "Job db fails whenever it lands on linux/arm64 in prod".
fails_to_start(nodes) := cannot_start if count(nodes) == count(placement.reachable)

else := _fails_on(nodes)

_fails_on(nodes) := $"{words.subject} fails whenever it lands on {platform_names(nodes)} in {data.profile.name}"

cannot_start := $"{words.subject} cannot start on {data.profile.name}{words.consequence}"

# METADATA
# description: The platforms of nodes or builds, in words.
platform_names(items) := words.list({platforms.name(item) | some item in items})

# METADATA
# description: Such as "the entry for ghcr.io/acme/* in .arch-lint.yaml".
declaration(image) := $"the entry for {image.declaration.pattern} in {image.declaration.location.file}"

# METADATA
# description: Such as "workers (linux/arm64)".
node_name(node) := $"{node.pool} ({platforms.name(node)})" if node.certain

else := $"{node.pool} ({platforms.name(node)}, if it has the labels that the pod selects)"

# METADATA
# description: Ends the advice with the selector that would do, if there is one.
or_select_nodes(advice) := $"{advice}, or keep the pod off those nodes with the nodeSelector {pairs}." if {
	count(remedies.safe_selectors) > 0
	pairs := concat(", ", sort([$"{key}: {value}" | some key, value in remedies.safe_selectors[0]]))
} else := $"{advice}."
