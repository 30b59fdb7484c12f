# METADATA
# description: What the rules about an upgrade share.
package archlint.lib.upgrades

import data.archlint.lib.fields
import data.archlint.lib.report

# METADATA
# description: Such as "the upgrade from 1.4.2".
phrase(upgrade) := $"the upgrade from {upgrade.from}"

# METADATA
# description: A finding that compares two versions. It is no worse than a warning where the version announces a break.
finding(upgrade, given) := report.finding(object.union(given, {
	"acrossVersions": true,
	"level": "warning",
	"details": array.concat(object.get(given, "details", []), [_allowance]),
})) if {
	upgrade.announced
} else := report.finding(object.union(given, {"acrossVersions": true}))

_allowance := "The chart's new version announces a break, so this is a warning. Put the steps in its upgrade notes."

# METADATA
# scope: document
# description: Holds if the object's controller deletes it and makes it anew when an update is refused.
is_recreated if {
	options := _sync_options(input.object) | {option |
		some name, option in {"force": "Force=true", "replace": "Replace=true"}
		data.release.sync[name]
	}
	"Force=true" in options
	"Replace=true" in options
	_heeds_marks
}

is_recreated if {
	_heeds_marks
	"enabled" in _flux_setting(input.object, "force")
}

# METADATA
# scope: document
# description: Holds if no upgrade ever updates the object.
is_never_updated if input.hook

is_never_updated if input.object.metadata.annotations["argocd.argoproj.io/hook"]

is_never_updated if is_recreated

is_never_updated if not input.object.metadata.name

is_never_updated if {
	_heeds_marks
	some name, value in {"ssa": {"ifnotpresent", "ignore"}, "reconcile": {"disabled"}}
	count(value & _flux_setting(input.object, name)) > 0
}

_heeds_marks if data.release.sync

# A manifest that bears a controller's mark is applied by that controller, though it may be declared elsewhere.
_heeds_marks if data.release.helm == false

# The options that an object's annotation gives Argo CD, such as "Prune=false".
_sync_options(annotated) := {trim_space(option) |
	some option in split(fields.text(annotated, ["metadata", "annotations", "argocd.argoproj.io/sync-options"]), ",")
}

# The values of one of Flux's settings on an object, which may be a label or an annotation.
_flux_setting(annotated, name) := {lower(fields.text(annotated, ["metadata", section, key])) |
	key := $"kustomize.toolkit.fluxcd.io/{name}"
	some section in ["labels", "annotations"]
}
