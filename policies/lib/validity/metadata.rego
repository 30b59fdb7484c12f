package archlint.lib.validity

import data.archlint.lib.fields

# The object's own name, and the sizes that the server limits.

_metadata := {"keys": ["object", "metadata"], "value": input.decoded.stored.object.metadata} if {
	is_object(input.decoded.stored.object.metadata)
	input.api.served != "none"
}

_name := name if {
	name := _metadata.value.name
	is_string(name)
	name != ""
}

_object_faults contains _missing(_metadata, "name") if {
	input.api.served in {"built-in", "defined"}
	not _has(_metadata, "name")
	not _has(_metadata, "generateName")

	# The server makes up a name for this kind.
	input.object.kind != "LimitRange"
}

_object_faults contains _misspelled(_metadata, ["name"], _name, _name_syntax) if not _spells(_name_syntax, _name)

_object_faults contains _misspelled(_metadata, ["namespace"], namespace, "Word") if {
	input.api.namespaced
	namespace := _metadata.value.namespace
	is_string(namespace)
	namespace != ""
	not _spells("Word", namespace)
}

_object_faults contains _too_long(fault, longest) if {
	[longest, effect] := object.get(_longest_names, _kind, [])
	count(_name) > longest
	_spells(_name_syntax, _name)
	not input.decoded.stored.object.spec.manualSelector
	problem := $"has {count(_name)} characters, and a {_kind} may have {longest}"
	fault := _fault(effect, ["object", "metadata", "name"], problem, $"Shorten it to {longest}.")
}

_object_faults contains _refusal(_metadata, ["name"], $"must be {wanted}", $"Name it {wanted}.") if {
	places := object.get(_name_parts, _kind, [])
	count(places) > 0
	parts := [object.get(input.decoded.stored.object, array.concat(["spec"], keys), "") | some keys in places]
	every part in parts {
		is_string(part)
		part != ""
	}
	wanted := concat(".", parts)
	_name != wanted
}

_object_faults contains _refusal(_metadata, ["annotations"], problem, "Move the large ones to a ConfigMap.") if {
	input.decoded.bytes.annotations > 262144
	problem := $"hold {input.decoded.bytes.annotations} bytes, and the server takes 256 KiB"
}

_object_faults contains _fault("refused", ["object", field], problem, "Split it, or compress its content.") if {
	input.decoded.bytes.data > 1048576
	field := [each | some each in ["data", "stringData", "binaryData"]; input.decoded.stored.object[each]][0]
	problem := $"holds {input.decoded.bytes.data} bytes, and the server takes 1 MiB"
}

_object_faults contains _unsupported(_metadata, ["labels", key], ["privileged", "baseline", "restricted"]) if {
	_kind == "Namespace"
	some mode in ["enforce", "audit", "warn"]
	key := $"pod-security.kubernetes.io/{mode}"
	is_string(_metadata.value.labels[key])
	not _metadata.value.labels[key] in {"privileged", "baseline", "restricted"}
}

_object_faults contains _refusal(_metadata, ["finalizers", i], problem, "Put a domain and a slash before it.") if {
	split(input.object.apiVersion, "/")[0] in {"v1", "apps", "batch"}
	some i, name in _metadata.value.finalizers
	_is_label_word(name)
	not name in {"foregroundDeletion", "kubernetes", "orphan"}
	problem := $"is {_quoted(name)}, which has no domain"
}

_too_long(fault, longest) := _under_long_release_names(fault, max(lengths)) if {
	lengths := [length | some length, shorter in _with_shorter_release(_name); count(shorter) <= longest]
	count(lengths) > 0
} else := fault

# A kind whose CRD is not at hand may be served by something that takes any name.
default _name_syntax := "Name"

_name_syntax := object.get(_name_syntaxes, _kind, "Name") if {
	input.api.served == "built-in"
} else := "Name" if {
	is_boolean(input.api.namespaced)
} else := "Segment" if {
	endswith(split(fields.text(input.object, "apiVersion"), "/")[0], "openshift.io")
}

_name_syntaxes := {
	"APIService": "Segment",
	"CSIDriver": "Driver",
	"CertificateSigningRequest": "Segment",
	"ClusterRole": "Segment",
	"ClusterRoleBinding": "Segment",
	"Event": "Segment",
	"IPAddress": "Segment",
	"Namespace": "Word",
	"PodDisruptionBudget": "Segment",
	"Role": "Segment",
	"RoleBinding": "Segment",
	"Service": "Host",
	"StatefulSet": "Word",
}

# These names go into labels, which hold 63 characters. A CronJob appends 11, and a StatefulSet 9 or more.
_longest_names := {"CronJob": [52, "refused"], "Job": [63, "refused"], "StatefulSet": [54, "pods-refused"]}

_name_parts := {"APIService": [["version"], ["group"]], "CustomResourceDefinition": [["names", "plural"], ["group"]]}
