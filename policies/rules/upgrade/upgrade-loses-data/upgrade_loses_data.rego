# METADATA
# title: The upgrade deletes data, or leaves it behind
# description: |
#   The previous version made a claim, a CRD or a namespace that this one does not, so Helm deletes it with all that it
#   holds. Or a StatefulSet, or one of its claim templates, has a new name, so its pods start on empty volumes.
#
#   Helm leaves an object that the previous version marked `helm.sh/resource-policy: keep`. Flux Kustomizations and
#   Argo CD heed only their own marks against pruning. The finding is a warning where they would prune the object, and
#   where the chart's major version rises.
# custom:
#   level: error
#   advice: Keep the old name. To let go of an object, release a version that marks it as kept first.
package archlint.rules.upgrade.upgrade_loses_data

import data.archlint.lib.changes
import data.archlint.lib.fields
import data.archlint.lib.updates
import data.archlint.lib.upgrades
import data.archlint.lib.words

release_findings contains finding if {
	upgrade := data.release.previous
	some index, gone in input.removed
	gone.deleted
	loss := _loss(gone.object)
	finding := upgrades.finding(upgrade, object.union(_place(gone, index), {
		"message": $"{_named(gone.object)} is deleted in {upgrades.phrase(upgrade)}, and with it {loss}",
		"key": _named(gone.object),
		"details": _causes(gone),
		"level": _level,
		"advice": _advice(gone),
	}))
}

release_findings contains finding if {
	upgrade := data.release.previous
	some index, gone in input.removed
	gone.object.kind == "StatefulSet"
	left := _claims(gone.object) - {claim | some claim in _claims(gone.renamed); not gone.moved}
	count(left) > 0
	count(_claims(gone.renamed)) > 0
	finding := upgrades.finding(upgrade, object.union(_place(gone, index), {
		"message": _on_other_claims(_named(gone.renamed), upgrade),
		"key": $"claims of {gone.object.metadata.name}",
		"details": [$"It was {_former(gone)}, and its data stays in {words.list(left)}."],
		"advice": "Keep the old name, or tell users how to move their volumes to the new claims.",
	}))
}

findings contains finding if {
	input.update
	updates.kind == "StatefulSet.apps"
	left := _claims(input.update.from) - _claims(input.update.to)
	count(left) > 0
	some index, template in input.update.to.spec.volumeClaimTemplates
	not _claim(template, input.object) in _claims(input.update.from)
	path := ["spec", "volumeClaimTemplates", index, "metadata", "name"]
	not changes.is_unknown(path)
	finding := upgrades.finding(data.release.previous, {
		"message": _on_other_claims(words.subject, data.release.previous),
		"path": path,
		"key": "claims",
		"details": [$"Its data stays in {words.list(left)}."],
		"advice": "Keep the claim template's old name.",
	})
}

findings contains finding if {
	input.update
	upgrades.is_recreated
	loss := _loss(input.object)
	some refusal in updates.refusals
	not refusal.unless
	finding := upgrades.finding(data.release.previous, {
		"message": $"{words.subject} is recreated in {upgrades.phrase(data.release.previous)}, which loses {loss}",
		"path": refusal.changes[0].path,
		"key": "forced",
		"details": ["This field cannot be changed, and its controller is told to force the change."],
		"advice": "Keep the old value.",
	})
}

_losses := {
	"PersistentVolumeClaim": "the data on its volume",
	"CustomResourceDefinition": "every object of its kind, in every namespace",
	"Namespace": "everything in it",
}

_loss(gone) := _losses[gone.kind] if split(gone.apiVersion, "/")[0] in {"v1", "apiextensions.k8s.io"}

_loss(gone) := "its claims" if {
	gone.kind == "StatefulSet"
	gone.spec.persistentVolumeClaimRetentionPolicy.whenDeleted == "Delete"
	count(_claims(gone)) > 0
}

_causes(gone) := ["Flux uninstalls a release whose name, namespace or chart changes, and installs it anew."] if {
	gone.reinstalled
} else := [$"This version makes {_named(renamed)} in its place." | renamed := gone.renamed]

_former(gone) := "in another namespace" if {
	gone.moved
} else := $"named {gone.object.metadata.name}"

_named(one) := $"{one.kind} {one.metadata.name}"

_claims(owner) := {_claim(template, owner) | some template in fields.list(owner, ["spec", "volumeClaimTemplates"])}

_claim(template, owner) := $"{fields.text(template, ["metadata", "name"])}-{owner.metadata.name}-0"

_on_other_claims(subject, upgrade) := $"{subject} starts on new, empty claims after {upgrades.phrase(upgrade)}"

_place(gone, index) := {"removed": index, "path": ["metadata", "name"], "label": label} if {
	gone.renamed
	label := $"was {gone.object.metadata.name}"
} else := {"removed": index}

default _level := null

# Another release of the cluster may take the object over.
_level := "warning" if data.release.sync

_advice(gone) := "Undo that change, or first have the chart mark the object helm.sh/resource-policy: keep." if {
	gone.reinstalled
} else := "Keep it, or have its controller spare it from pruning first." if {
	data.release.sync
} else := "Keep it under its old name, or first release a version that marks it helm.sh/resource-policy: keep."
