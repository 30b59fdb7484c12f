package archlint.rules.fields.missing_reference

import data.archlint.lib.placement
import data.archlint.lib.upgrades
import data.archlint.lib.words

findings contains finding if {
	count(data.release.noLongerMade) > 0
	not placement.idle
	some [kind, name], references in _references
	_is_no_longer_made(kind, input.namespace, name)
	reference := min({[count([1 | each.pulls]), each.path, each] | some each in references})[2]
	[outcome, effect] := _outcome_after_upgrade(kind, reference)
	finding := upgrades.finding(data.release.previous, object.union(effect, {
		"message": $"{words.subject} {outcome} {_after_upgrade}: {_no_longer(kind, name)}",
		"path": reference.path,
		"key": $"no longer {kind}/{name}",
		"label": "is no longer made",
		"advice": $"Name the {kind} that takes its place, or keep the old one.",
	}))
}

findings contains finding if {
	count(data.release.noLongerMade) > 0
	some [keys, level] in _called_services
	service := object.get(input.object, keys, {})
	_is_no_longer_made("Service", service.namespace, service.name)
	finding := upgrades.finding(data.release.previous, {
		"message": $"{words.subject} gets no answer {_after_upgrade}: {_no_longer("Service", service.name)}",
		"path": array.concat(keys, ["name"]),
		"key": $"no longer Service/{service.name}",
		"label": "is no longer made",
		"level": level,
		"advice": "Name the Service that takes its place, or keep the old one.",
	})
}

_after_upgrade := $"after {upgrades.phrase(data.release.previous)}"

_is_no_longer_made(kind, namespace, name) if data.release.noLongerMade[concat("/", [kind, namespace, name])]

_no_longer(kind, name) := $"the previous version made {kind} {name}, and this one does not"

_outcome_after_upgrade(kind, reference) := ["cannot pull a private image", {"level": "warning"}] if {
	reference.pulls
} else := _outcome_of(kind)

_called_services contains [["webhooks", i, "clientConfig", "service"], level] if {
	input.object.kind in {"ValidatingWebhookConfiguration", "MutatingWebhookConfiguration"}
	some i, webhook in input.object.webhooks
	level := object.get({"Ignore": "warning"}, object.get(webhook, "failurePolicy", ""), null)
}

_called_services contains [["spec", "service"], null] if input.object.kind == "APIService"
