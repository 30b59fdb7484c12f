package archlint.rules.platform.platform_restriction

import data.archlint.lib.admission
import data.archlint.lib.fields
import data.archlint.lib.words

refusals contains refusal if {
	admission.group == _admission_group
	count(data.profile.admission) > 0
	some refusal in _webhook_refusals
}

_webhook_refusals contains refusal if {
	data.profile.admission.mutatingAdmission
	_is(_admission_group, {"MutatingWebhookConfiguration", "MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding"})
	refusal := {
		"by": "mutatingAdmission",
		"key": "mutating",
		"reason": $"no {input.object.kind} is allowed{_until}",
		"path": ["kind"],
		"advice": "Turn this object off for this platform.",
	}
}

_webhook_refusals contains refusal if {
	some by, verb in {"mutatingTargets": "mutate", "validatingTargets": "validate"}
	targets := data.profile.admission[by].resources
	some entry in _admission_rules[verb]
	entry.rule.scope != "Namespaced"
	hit := [target | some target in targets; _covers(entry.rule, target, _webhook_wildcards(target))]
	count(hit) > 0
	refusal := {
		"by": by,
		"key": $"{verb}s:{concat(",", hit)}",
		"reason": $"it would {verb} {words.list(hit)}",
		"path": array.concat(entry.path, ["resources", min(_items(entry.rule, hit[0], _webhook_wildcards(hit[0])))]),
		"advice": $"Name only the resources that it must {_needs[verb]}, and leave these out.",
	}
}

_needs := {"mutate": "change", "validate": "check"}

_admission_group := "admissionregistration.k8s.io"

default _until := ""

_until := $" before Kubernetes {version}" if {
	version := data.profile.admission.mutatingAdmission.beforeVersion
}

_admission_rules[verb] contains {"rule": object.union({"scope": "*"}, rule), "path": ["webhooks", i, "rules", j]} if {
	some verb, kind in {"mutate": "MutatingWebhookConfiguration", "validate": "ValidatingWebhookConfiguration"}
	_is(_admission_group, {kind})
	some i, webhook in input.object.webhooks
	some j, rule in webhook.rules
}

_admission_rules.mutate contains {"rule": object.union({"scope": "*"}, rule), "path": array.concat(path, [i])} if {
	_is(_admission_group, {"MutatingAdmissionPolicy"})
	path := ["spec", "matchConstraints", "resourceRules"]
	some i, rule in fields.list(input.object, path)
}

# In a webhook's rule, unlike a role's, RESOURCE/* covers the resource itself.
_webhook_wildcards(target) := {"*", "*/*", $"{split(target, ".")[0]}/*"}

_covers(rule, target, wildcards) if count(_items(rule, target, wildcards)) > 0
