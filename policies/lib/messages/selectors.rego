package archlint.lib.messages

import data.archlint.lib.filters
import data.archlint.lib.remedies
import data.archlint.lib.words

# METADATA
# description: Sentences on the pod's requirements that look meant for a node's label, but miss it.
selector_hints := sort(_wrong_values | _wrong_keys)

_wrong_values contains $"A value must match exactly: select {miss.requirement.key}: {json.marshal(value)}." if {
	some miss in filters.unmet_requirements
	value := remedies.meant_value(miss)
}

_wrong_keys contains $"The pod selects on {selected}, but the label on {miss.node.pool.name} is {key}." if {
	some miss in filters.unmet_requirements
	selected := miss.requirement.key
	not miss.node.labels[selected]
	some key, _ in miss.node.labels
	words.confusable(selected, key)
}
