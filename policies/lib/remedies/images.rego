package archlint.lib.remedies

import data.archlint.lib.images
import data.archlint.lib.labels
import data.archlint.lib.placement

# METADATA
# description: The nodeSelectors that would keep the pod to nodes that run all its images.
safe_selectors := _safe_by(["os"]) if {
	count(_safe_by(["os"])) > 0
} else := _safe_by(["arch"]) if {
	count(_safe_by(["arch"])) > 0
} else := _safe_by(["os", "arch"])

# The selectors on these keys of a node that leave some reachable node, and only nodes that run every image.
_safe_by(keys) := sort({selector |
	some node in placement.reachable
	shared := object.filter(node, keys)
	every twin in [other | some other in placement.reachable; object.filter(other, keys) == shared] {
		images.all_run_on(twin)
	}
	selector := {{"os": labels.os, "arch": labels.arch}[key]: node[key] | some key in keys}
})
