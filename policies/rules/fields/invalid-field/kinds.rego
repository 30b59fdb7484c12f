package archlint.rules.fields.invalid_field

import data.archlint.lib.fields
import data.archlint.lib.remedies
import data.archlint.lib.report
import data.archlint.lib.words

findings contains finding if {
	input.api.served == "none"
	_kind != ""
	finding := report.finding({
		"message": $"{words.subject} is refused on {data.profile.name}: {_unserved}",
		"path": [_slip],
		"label": concat("", [$"should be {meant}" | meant := input.api.meant[_slip]]),
		"advice": _kind_advice,
		"level": _kind_level,
		"key": "kind",
		"remedies": [remedies.set_field([_slip], meant) |
			lower(input.api.meant.kind) == lower(_kind)
			meant := input.api.meant[_slip]
		],
	})
}

findings contains finding if {
	input.api.served == "none"
	_kind == ""
	finding := report.finding({
		"message": $"A document is refused on {data.profile.name}: it has content, but no kind",
		"path": [key | some key in array.slice(sort(object.keys(input.object)), 0, 1)],
		"label": "has no kind",
		"advice": "Add apiVersion and kind. In a template, look for a condition that leaves out only a part of the object.",
		"key": "kind",
	})
}

_kind := fields.text(input.object, "kind")

_api_version := fields.text(input.object, "apiVersion")

default _slip := "kind"

_slip := "apiVersion" if input.api.meant.kind == _kind

_unserved := "it has no apiVersion" if _api_version == ""

else := $"{_api_version} has no kind {_kind}"

default _kind_advice := "Correct the apiVersion or the kind. A custom resource has a dot in its group."

_kind_advice := $"Write apiVersion: {input.api.meant.apiVersion} and kind: {input.api.meant.kind}." if input.api.meant

default _kind_level := null

# A later Kubernetes may have further kinds.
_kind_level := "warning" if {
	input.api.isNewer
	_api_version != ""
	not lower(object.get(input.api, ["meant", "kind"], "")) == lower(_kind)
}
