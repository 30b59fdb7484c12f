# METADATA
# title: No pool has the labels that the pod selects
# description: >-
#   The pod's nodeSelector, nodeName and required node affinity, taken together, rule out every pool. Labels that the
#   profile leaves open are taken to match, but needing one that only another `provider` sets is a warning.
# custom:
#   level: error
#   advice: Correct or remove the selector. If the nodes do have the label, add it to the pool in the profile.
package archlint.rules.placement.selector_mismatch

import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.report

findings contains report.selector_finding({}) if {
	placement.obstacle == "selector"
	not pod.is_daemon
}
