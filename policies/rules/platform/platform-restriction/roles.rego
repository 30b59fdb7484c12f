package archlint.rules.platform.platform_restriction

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

_rbac_group := "rbac.authorization.k8s.io"

# The first rule that names the target, else the first whose wildcard covers it.
_grant(target) := {"index": index, "item": item, "wildcard": false} if {
	[index, item] := min({[i, j] | some i, rule in input.object.rules; some j in _items(rule, target, set())})
} else := {"index": index, "item": item, "wildcard": true} if {
	[index, item] := min({[i, j] | some i, rule in input.object.rules; some j in _items(rule, target, {"*"})})
}
