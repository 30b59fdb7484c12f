package archlint.lib.validity

import data.archlint.lib.fields
import data.archlint.lib.pod

# METADATA
# scope: document
# description: |
#   Each node label that the pod names, as {key, path, values}, where `values` are {value, path}. Preferences and
#   topology keys count. The path leads to the key's own field, or in a nodeSelector to the entry.
node_labels contains {"key": key, "path": path, "values": [{"value": value, "path": path}]} if {
	some key, value in fields.map(input.workload.pod.spec, "nodeSelector")
	path := pod.path_to(["nodeSelector", key])
}

node_labels contains {"key": node.value.key, "path": array.concat(path, ["key"]), "values": values} if {
	some node in _all("NodeSelectorRequirement")
	node.keys[0] == "pod"
	"matchExpressions" in node.keys
	path := _path(node.keys)
	values := [{"value": value, "path": array.concat(path, ["values", i])} |
		some i, value in fields.list(node.value, "values")
	]
}

node_labels contains {"key": node.value.topologyKey, "path": path, "values": []} if {
	some node in _selecting
	node.keys[0] == "pod"
	path := _path(array.concat(node.keys, ["topologyKey"]))
}
