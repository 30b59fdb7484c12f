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

import data.archlint.lib.admission
import data.archlint.rules.platform.forbidden_toleration
import data.archlint.rules.platform.platform_restriction
import data.archlint.rules.platform.pod_security
import data.archlint.rules.platform.protected_namespace

findings := admission.advisories(union({
	forbidden_toleration.refusals,
	platform_restriction.refusals,
	pod_security.refusals,
	protected_namespace.refusals,
}))
