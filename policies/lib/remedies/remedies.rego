# METADATA
# description: |
#   Changes to the object that might clear a finding. A rule only proposes them: the fix stage finds the values behind
#   each, and tries it.
package archlint.lib.remedies

import data.archlint.lib.pod

set_field(path, value) := {"action": "set", "path": path, "value": value}

remove_field(path) := {"action": "remove", "path": path}

tolerate(tolerations) := {"action": "tolerate", "tolerations": tolerations}

select_nodes(node_labels) := {"action": "select", "labels": node_labels}

# METADATA
# description: Marks a remedy that weakens or replaces what the author asked for, so that it needs their consent.
unsafe(remedy) := object.union(remedy, {"unsafe": true})

# METADATA
# description: Sets one field below these keys into the pod's spec.
set_in_spec(keys, field, value) := set_field(pod.path_to(array.concat(keys, [field])), value)

# METADATA
# description: The remedies without repeats, in their order.
distinct(proposed) := [remedy | some i, remedy in proposed; not remedy in array.slice(proposed, 0, i)]
