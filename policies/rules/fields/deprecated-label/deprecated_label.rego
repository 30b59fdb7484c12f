# METADATA
# title: A deprecated node label is selected
# description: |
#   Fires when a selector, an affinity or a topology key names a `beta.kubernetes.io` or
#   `failure-domain.beta.kubernetes.io` label. Nodes may stop carrying these, and some already have.
# custom:
#   level: notice
#   advice: Use the stable label, which has the same values.
package archlint.rules.fields.deprecated_label

import data.archlint.lib.labels
import data.archlint.lib.remedies
import data.archlint.lib.report
import data.archlint.lib.validity
import data.archlint.lib.words

findings contains finding if {
	some label in validity.node_labels
	stable := labels.successors[label.key]
	finding := report.finding({
		"message": $"{words.subject} relies on {label.key}, a deprecated label that {data.profile.name} may drop",
		"path": label.path,
		"label": "deprecated",
		"advice": $"Use {stable}.",
		"key": label.key,
		"remedies": [remedies.set_field(label.path, stable) | not "nodeSelector" in label.path],
	})
}
