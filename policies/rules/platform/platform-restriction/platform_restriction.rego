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
import data.archlint.lib.fields
import data.archlint.lib.report

findings contains report.refusal_finding(refusal) if some refusal in refusals

_is(group, kinds) if {
	input.object.kind in kinds
	admission.group == group
}

# The indexes of the resources that cover the target, which is RESOURCE[.GROUP][/SUBRESOURCE].
_items(rule, target, wildcards) := {i |
	qualified := split(target, "/")[0]
	resource := split(qualified, ".")[0]
	group := trim_prefix(trim_prefix(qualified, resource), ".")
	subresource := trim_prefix(target, qualified)
	some stated_group in rule.apiGroups
	fields.as_text(stated_group) in {group, "*"}
	some i, stated in rule.resources
	stated in (wildcards | {concat("", [resource, subresource])})
}
