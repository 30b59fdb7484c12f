# METADATA
# title: The platform refuses this object
# description: |
#   A policy of the platform, listed under the profile's `admission`, refuses the object, so the install fails: an
#   image tag, a scheduler, a Service, a webhook, a role, a StorageClass, a node selector or a request. The finding
#   names the platform's own policy.
# custom:
#   level: error
#   advice: Change the object as the finding says, or turn it off for this platform.
package archlint.rules.platform.platform_restriction

import data.archlint.lib.admission
import data.archlint.lib.report

findings contains report.refusal_finding(refusal) if some refusal in refusals

_is(group, kinds) if {
	input.object.kind in kinds
	admission.group == group
}
