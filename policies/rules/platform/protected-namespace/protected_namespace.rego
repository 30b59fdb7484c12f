# METADATA
# title: The platform refuses objects in this namespace
# description: |
#   The object goes into a namespace that the platform keeps for itself, so the install fails. A profile lists these
#   under `admission.protectedNamespaces`. Cluster-scoped objects are not affected.
# custom:
#   level: error
#   advice: Put the object in the release's namespace, and install the release in a namespace of its own.
package archlint.rules.platform.protected_namespace

import data.archlint.lib.admission
import data.archlint.lib.fields
import data.archlint.lib.remedies
import data.archlint.lib.report

findings contains report.refusal_finding(refusal) if some refusal in refusals

refusals contains object.union(refusal, _way_out) if {
	input.namespace in _protected.names
	_covered
	refusal := {
		"by": "protectedNamespaces",
		"reason": $"the namespace {input.namespace} is the platform's own",
		"path": _path,
		"label": "protected namespace",
		"unsure": _unsure,
	}
}

_protected := data.profile.admission.protectedNamespaces

_path := ["metadata", "namespace"]

_covered if input.workload

_covered if {
	not _protected.workloadsOnly
	not input.object.kind in fields.list(_protected, "admittedKinds")
	not admission.cluster_scoped
	_meant_for_a_namespace
}

default _unsure := false

_unsure if {
	not input.workload
	listed := _protected.kinds
	not input.object.kind in listed
}

# Nothing tells the scope of a custom kind that names no namespace.
_meant_for_a_namespace if fields.text(input.object, _path) != ""

_meant_for_a_namespace if not contains(admission.group, ".")

_meant_for_a_namespace if endswith(admission.group, ".k8s.io")

default _way_out := {"advice": "Put the object, and the release, in a namespace of your own."}

_way_out := {"advice": "Install into a namespace of your own, with --namespace.", "cause": input.namespace} if {
	data.release.namespace == input.namespace
} else := {"advice": "Turn this object off for this platform. It would not work from another namespace."} if {
	_tied_to_its_namespace
} else := {
	"advice": "Put the object in the release's namespace.",
	"remedies": [remedies.unsafe(remedies.set_field(_path, data.release.namespace))],
} if {
	not data.release.namespace in _protected.names
}

# These reach for what the platform keeps there: its pods, or the Role that reads the API server's client CA.
_tied_to_its_namespace if input.object.kind in {"Service", "Endpoints", "EndpointSlice"}

_tied_to_its_namespace if input.object.roleRef.name == "extension-apiserver-authentication-reader"
