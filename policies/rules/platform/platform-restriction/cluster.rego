package archlint.rules.platform.platform_restriction

import data.archlint.lib.fields
import data.archlint.lib.words

refusals contains refusal if {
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

refusals contains refusal if {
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

refusals contains refusal if {
	_is(_rbac_group, {"Role", "ClusterRole"})
	some target in data.profile.admission.roleGrants.resources
	grant := _grant(target)
	refusal := {
		"by": "roleGrants",
		"key": $"grants:{target}",
		"reason": concat(" ", array.concat(["it grants", target], ["through a wildcard" | grant.wildcard])),
		"path": ["rules", grant.index, "resources", grant.item],
		"advice": $"Leave {target} out of the role, and turn off what needs it.",
		"unsure": grant.wildcard,
	}
}

refusals contains refusal if {
	input.object.roleRef.name in data.profile.admission.clusterRoleBindings.roles
	_is(_rbac_group, {"ClusterRoleBinding"})
	refusal := {
		"by": "clusterRoleBindings",
		"key": "binding",
		"reason": $"it binds the privileged role {input.object.roleRef.name}",
		"path": ["roleRef", "name"],
		"advice": "Bind a ClusterRole that grants only what the workload needs.",
	}
}

refusals contains refusal if {
	input.object.provisioner in data.profile.admission.storageProvisioners.names
	_is("storage.k8s.io", {"StorageClass"})
	refusal := {
		"by": "storageProvisioners",
		"key": "provisioner",
		"reason": $"it uses the provisioner {input.object.provisioner}",
		"path": ["provisioner"],
		"advice": "Use the platform's CSI driver as the provisioner.",
	}
}

_needs := {"mutate": "change", "validate": "check"}

_admission_group := "admissionregistration.k8s.io"

_rbac_group := "rbac.authorization.k8s.io"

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

# The first rule that names the target, else the first whose wildcard covers it.
_grant(target) := {"index": index, "item": item, "wildcard": false} if {
	[index, item] := min({[i, j] | some i, rule in input.object.rules; some j in _items(rule, target, set())})
} else := {"index": index, "item": item, "wildcard": true} if {
	[index, item] := min({[i, j] | some i, rule in input.object.rules; some j in _items(rule, target, {"*"})})
}

_covers(rule, target, wildcards) if count(_items(rule, target, wildcards)) > 0

# The indexes of the resources that cover the target, which is RESOURCE[.GROUP][/SUBRESOURCE].
_items(rule, target, wildcards) := {i |
	[[_, resource, group, subresource]] := regex.find_all_string_submatch_n(`^([^./]+)\.?([^/]*)(.*)$`, target, 1)
	some stated_group in rule.apiGroups
	fields.as_text(stated_group) in {group, "*"}
	some i, stated in rule.resources
	stated in (wildcards | {concat("", [resource, subresource])})
}
