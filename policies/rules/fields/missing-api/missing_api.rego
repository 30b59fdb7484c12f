# METADATA
# title: The cluster does not serve a resource's kind when it is applied
# description: |
#   Fires where the kind's CRD is a template of the same chart, since Helm looks up every kind before it creates
#   anything. A hook may use a CRD that is created before it. It also fires where the CRD of the release or its cluster
#   does not serve the resource's version, and where the profile says `otherApis: none` and nothing defines the kind.
#   So it does for a built-in kind that came after the profile's version of Kubernetes.
#
#   On any other profile, such an API is no finding. The report and the matrix list it under `requires`.
# custom:
#   level: error
#   advice: Install the CRD first, from the chart's `crds/` folder or from another release.
package archlint.rules.fields.missing_api

import data.archlint.lib.order
import data.archlint.lib.report
import data.archlint.lib.words

findings contains _finding("its CRD is a template of the same chart, which Helm has not yet created", advice, null) if {
	input.api.template
	not data.release.upgrade
	not _is_in_time
	advice := "Move the CRD to the chart's crds/ folder, or make this a post-install hook."
}

findings contains _finding(why, "Use a version that it serves.", null) if {
	input.api.versions
	why := $"the CRD of {input.object.kind} serves {_served}, and not {input.object.apiVersion}"
}

findings contains _finding(why, "Use an older apiVersion, or turn the object off.", null) if {
	since := input.api.since
	why := $"Kubernetes serves {input.object.kind} in {input.object.apiVersion} only from 1.{since}"
}

findings contains _finding(why, advice, _level) if {
	input.api.served == "other"
	not input.api.versions
	data.profile.otherApis == "none"
	why := $"nothing there defines {input.object.kind} in {input.object.apiVersion}"
	advice := "Install its CRD first, or turn it off. If the cluster has the API, add it to the profile's apiVersions."
}

_finding(why, advice, level) := report.finding({
	"message": $"{_refused}: {why}",
	"details": ["A release of the cluster that could not be rendered may bring its CRD." | level == "warning"],
	"path": ["kind"],
	"label": "is not served",
	"advice": advice,
	"level": level,
	"cause": _api,
	"rejects": level == null,
})

_refused := $"{words.subject} is refused on {data.profile.name}"

_api := $"{input.object.apiVersion}/{input.object.kind}"

default _served := "no version"

_served := words.list({name | some name in input.api.versions}) if count(input.api.versions) > 0

default _level := null

_level := "warning" if input.api.mayBeShared

_is_in_time if {
	input.hook
	every run in order.runs {
		order.exists_at(input.api.template, run)
	}
}
