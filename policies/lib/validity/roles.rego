package archlint.lib.validity

# Roles and their bindings.

_object_faults contains fault if {
	input.object.kind in {"ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"}
	some fault in _role_faults
}

_role_faults contains _missing(node, field) if {
	some node in _all("PolicyRule")
	not _has(node, "nonResourceURLs")
	some field in ["apiGroups", "resources"]
	not _has(node, field)
}

_role_faults contains _refusal(node, ["nonResourceURLs"], problem, advice) if {
	some node in _all("PolicyRule")
	_has(node, "nonResourceURLs")
	problem := array.concat(
		["is set in a Role" | _kind == "Role"],
		[$"is set beside {field}" | some field in ["resources", "apiGroups", "resourceNames"]; _has(node, field)],
	)[0]
	advice := "Give nonResourceURLs a rule of their own in a ClusterRole."
}

_role_faults contains _unsupported(node, ["kind"], choices) if {
	choices := array.concat(["ClusterRole"], ["Role" | _kind == "RoleBinding"])
	some node in _all("RoleRef")
	_has(node, "kind")
	not node.value.kind in choices
}

_role_faults contains _needed(node, "namespace", "a ClusterRoleBinding") if {
	_kind == "ClusterRoleBinding"
	some node in _all("Subject")
	node.value.kind == "ServiceAccount"
	not _has(node, "namespace")
}

_role_faults contains _misspelled(node, ["name"], node.value.name, "Name") if {
	some node in _all("Subject")
	node.value.kind == "ServiceAccount"
	_has(node, "name")
	not _spells("Name", node.value.name)
}

_role_faults contains _replacing(_refusal(node, ["apiGroup"], problem, $"Write {_quoted(group)}."), group) if {
	some node in _all("Subject")
	group := {"ServiceAccount": "", "User": _rbac_group, "Group": _rbac_group}[node.value.kind]
	not _text(node, "apiGroup") in {"", group}
	problem := $"is {_quoted(node.value.apiGroup)}, which is not the group of a {node.value.kind}"
}

_rbac_group := "rbac.authorization.k8s.io"
