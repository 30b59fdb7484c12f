# METADATA
# description: The constraints that place a pod by where other pods are; spread, pod affinity and anti-affinity.
package archlint.lib.topology

import data.archlint.lib.fields
import data.archlint.lib.labels

# METADATA
# description: The DoNotSchedule spread constraints, each `{key, rendered, path}`.
spreads(spec) := [entry |
	some entry in _entries(spec, ["topologySpreadConstraints"])
	entry.rendered.whenUnsatisfiable == "DoNotSchedule"
]

# METADATA
# description: The required terms of "podAffinity" or "podAntiAffinity", in the same form.
terms(spec, kind) := _entries(spec, ["affinity", kind, "requiredDuringSchedulingIgnoredDuringExecution"])

# METADATA
# description: The constraints that only a node with their topology key can meet.
needing_a_key(spec) := array.concat(spreads(spec), terms(spec, "podAffinity"))

# METADATA
# description: Holds when a constraint counts the other replicas of the workload at hand.
counts_own_pods(entry) if {
	labels.match(labels.selector(entry.rendered.labelSelector), input.workload.pod.labels)
	covers_namespace(entry.rendered, input.workload.namespace, input.workload.namespace)
	count(_label_keys(entry, "mismatchLabelKeys") & _own_keys) == 0
	count(_label_keys(entry, "matchLabelKeys") & _per_pod_keys) == 0
	not _counts_nothing(entry)
}

# METADATA
# description: Holds when a constraint leaves out the pods of the revision that an update replaces.
ignores_old_pods(entry) if count(_label_keys(entry, "matchLabelKeys") & _revision_keys) > 0

# METADATA
# scope: document
# description: Holds when a term of a pod in the namespace `home` surely looks at pods in `namespace`.
covers_namespace(term, _, namespace) if namespace in fields.list(term, "namespaces")

covers_namespace(term, home, namespace) if {
	namespace == home
	count(fields.list(term, "namespaces")) == 0
	not is_object(object.get(term, "namespaceSelector", null))
}

# Of a namespace's labels, only the one that holds its name is known.
covers_namespace(term, _, namespace) if {
	requirements := labels.selector(term.namespaceSelector)
	every requirement in requirements {
		requirement.key == "kubernetes.io/metadata.name"
		labels.accepts(requirement, namespace)
	}
}

# METADATA
# description: Labels that controllers put on pods, and that no template shows.
added_keys := (_revision_keys | _per_pod_keys) | {
	"job-name", "batch.kubernetes.io/job-name",
	"controller-uid", "batch.kubernetes.io/controller-uid",
}

_revision_keys := {"pod-template-hash", "rollouts-pod-template-hash", "controller-revision-hash"}

_per_pod_keys := {
	"statefulset.kubernetes.io/pod-name",
	"apps.kubernetes.io/pod-index",
	"batch.kubernetes.io/job-completion-index",
}

_own_keys := object.keys(input.workload.pod.labels) | added_keys

_label_keys(entry, field) := {key | some key in fields.list(entry.rendered, field)}

# Unlike an affinity term, a spread constraint with an empty selector counts no pod.
_counts_nothing(entry) if {
	entry.path[0] == "topologySpreadConstraints"
	count(labels.selector(entry.rendered.labelSelector)) == 0
	count(_label_keys(entry, "matchLabelKeys") & (object.keys(input.workload.pod.labels) | _revision_keys)) == 0
}

# A pod with a nodeName never meets the scheduler, which alone minds these constraints.
_entries(spec, path) := [{"key": labels.canonical(key), "rendered": rendered, "path": array.concat(path, [i])} |
	some i, rendered in fields.list(spec, path)
	fields.text(spec, "nodeName") == ""
	key := fields.text(rendered, "topologyKey")
	key != ""
]
