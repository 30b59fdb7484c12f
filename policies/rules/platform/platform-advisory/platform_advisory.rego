# METADATA
# title: The platform may refuse this object
# description: |
#   The platform has a policy on such objects, but nobody has confirmed that it covers this one: a headless Service
#   that shares a selector, say, or a toleration of every taint of one effect. Entries of the profile's `admission`
#   with `level: notice` are reported here too. Missing probes and defaulted requests are not.
# custom:
#   level: notice
#   advice: Try an install on the platform. If it passes, silence this finding.
package archlint.rules.platform.platform_advisory

import data.archlint.lib.all_rules
import data.archlint.lib.report

# Only a platform's own policies leave room for doubt.
findings contains report.advisory_finding(refusal) if {
	count(data.profile.admission) > 0
	some refusal in all_rules.refusals
}
