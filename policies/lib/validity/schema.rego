package archlint.lib.validity

import data.archlint.lib.words

# Words for the faults that the validator found. strays.rego has the unknown fields.

_found(keyword) := [fault | some fault in input.decoded.faults; fault.keyword == keyword]

_faults contains fault if {
	count(input.decoded.faults) > 0
	some fault in _schema_faults
}

_schema_faults contains _retyped(fault, _refusal(fault, [], problem, $"Write it as {wanted}.")) if {
	some fault in _found("type")
	wanted := words.either([object.get(_shape_names, type, type) | some type in fault.wanted])
	problem := $"is {_described(fault)}, where {_knower(fault)} wants {wanted}"
}

_schema_faults contains _fault("refused", fault.keys, problem, advice) if {
	some fault in _found("required")
	not _may_lack(fault)
	problem := $"is missing or empty, and {_knower(fault)} requires it"
	advice := $"Set {_last(fault.keys)}."
}

_schema_faults contains _unless_gated(fault, _recased(fault.value, fault.wanted, refusal)) if {
	some fault in _found("enum")
	problem := $"is {_quoted(fault.value)}, which {_knower(fault)} does not know"
	advice := $"Use {words.either(sort([$"{choice}" | some choice in fault.wanted]))}."
	refusal := _refusal(fault, [], problem, advice)
}

_schema_faults contains _refusal(fault, [], "is not valid base64", advice) if {
	some fault in _found("base64")
	advice := "Encode it, with b64enc in a template. A Secret takes plain text under stringData."
}

_schema_faults contains _refusal(fault, [], "does not hold a JSON object", advice) if {
	some fault in _found("json")
	advice := "Give it the content of Docker's config.json."
}

_schema_faults contains _refusal(fault, [], problem, "Change it to match.") if {
	some fault in _found("pattern")
	regex.is_valid(fault.wanted[0])
	not regex.match(fault.wanted[0], fault.value)
	problem := $"is {_quoted(fault.value)}, and its CRD wants a text that matches {_quoted(fault.wanted[0])}"
}

_schema_faults contains _refusal(fault, [], problem, "Change it to meet that rule.") if {
	some fault in _found("other")
	problem := $"is {_described(fault)}, which breaks its schema's {fault.wanted[0]}{_bound(fault.wanted[1])}"
}

_schema_faults contains _fault(_effect_of_repeat(fault), fault.keys, problem, advice) if {
	some fault in _found("repeated")
	problem := $"is {_quoted(fault.value)}, the same as in an earlier item"
	advice := "Remove one of the two, or make them differ."
}

# A client that sends whole objects has its nulls dropped first.
_schema_faults contains object.union(fault, {"level": "warning", "removable": "safe"}) if {
	not input.synced
	some found in _found("null")
	fault := _fault("not-applied", found.keys, "is null, which its CRD does not allow", "Leave it out while it is empty.")
}

_bound(rule) := "" if type_name(rule) in {"array", "object"}

else := $" of {rule}"

_knower(fault) := "Kubernetes" if {
	fault.holder
} else := "Kubernetes" if {
	input.api.served == "built-in"
} else := "its CRD"

# The server takes these twice from a client that sends whole objects. Server-side apply merges by key, and cannot.
_effect_of_repeat(fault) := "not-applied" if {
	fault.holder
	some list in ["env", "finalizers", "hostAliases", "imagePullSecrets", "ownerReferences", "secrets"]
	list in fault.keys
} else := "not-applied" if {
	_last(fault.keys) == "containerPort"
	fault.holder
} else := _mount_effect if {
	fault.keys[0] == "pod"
	_last(fault.keys) in {"name", "mountPath"}
} else := "refused"

# The OpenAPI calls these required, and the server has a default for them or takes them empty.
_may_lack(fault) if {
	_field_of(fault) in {
		"CSINodeSpec.drivers", "EndpointSlice.endpoints", "HTTPHeader.value", "LimitRangeSpec.limits",
		"PodFailurePolicy.rules", "PodFailurePolicyOnPodConditionsPattern.status", "RoleRef.apiGroup", "Sysctl.value",
		"TokenRequest.audience",
	}
}

# The server drops a source that it does not know.
_may_lack(fault) if "dataSource" in fault.keys

_may_lack(fault) if {
	not _is_whole_pod
	[fault.keys[0], fault.holder] == ["pod", "Container"]
}

_may_lack(fault) if {
	input.workload.partial
	fault.keys == ["pod", "containers"]
}

_field_of(fault) := concat(".", [fault.holder, _last(fault.keys)]) if is_string(_last(fault.keys))

_shape_names := {
	"array": "a list",
	"boolean": "true or false",
	"integer": "a whole number",
	"number": "a number",
	"object": "a mapping",
	"string": "a string",
}

# A Secret's fault comes without its value.
_described(fault) := "of another type" if {
	not "value" in object.keys(fault)
} else := _shape_names[type_name(fault.value)] if {
	type_name(fault.value) in {"array", "object"}
} else := "null" if {
	fault.value == null
} else := $"the {type_name(fault.value)} {_quoted(fault.value)}"

_retyped(found, fault) := object.union(fault, {"replacement": text, "advice": "Put it in quotes."}) if {
	found.wanted == ["string"]
	type_name(found.value) in {"boolean", "number"}
	text := _quoted(found.value)
} else := object.union(fault, {"replacement": json.unmarshal(found.value), "advice": "Remove the quotes."}) if {
	regex.match({"boolean": `^(true|false)$`, "integer": `^(0|[1-9]\d{0,8})$`}[found.wanted[0]], found.value)
} else := fault
