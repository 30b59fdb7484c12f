# METADATA
# title: No node is large enough for the pod
# description: >-
#   The pod's requests, summed as the scheduler sums them, exceed the allocatable resources of every node that it
#   selects and tolerates. A limit with no request beside it counts as the request.
# custom:
#   level: error
#   advice: Lower the request, or add a pool with larger nodes.
package archlint.rules.capacity.insufficient_resources

import data.archlint.lib.filters
import data.archlint.lib.messages
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.quantity
import data.archlint.lib.report
import data.archlint.lib.resources

findings contains finding if {
	placement.obstacle == "size"
	finding := report.finding({
		"message": messages.unschedulable,
		"path": _path,
		"label": $"the pod requests {quantity.text(filters.needs.requests[_name])} {_name} in all",
		"details": array.concat(messages.pool_rejections, sort(_hints)),
		"advice": _advice,
	})
}

_pools contains node.pool if some node in filters.closest(filters.judged)

# Of the pool that lacks the fewest resources, the first that it lacks.
_name := min({[count(lacking), min(lacking)] |
	some pool in _pools
	lacking := resources.lacking(pool, filters.needs.requests)
})[1]

_keys := resources.largest_path(input.workload.pod.spec, _name)

_path := pod.path_to(_keys) if _keys

else := input.workload.path

_hints contains "No request stands beside this limit, so the limit is the request." if "limits" in _keys

_hints contains "The pod's overhead, or what the platform adds to its requests, is included." if {
	filters.needs.requests[_name] > object.get(resources.requests(input.workload.pod.spec), _name, 0)
}

_advice := $"Request at most {quantity.text(most)} {_name} for the whole pod, or add a pool with larger nodes." if {
	most := max({resources.offered(pool, _name) | some pool in _pools})
	most > 0
	most < filters.needs.requests[_name]
} else := $"Drop the request, or add a pool that has {_name} and all else that the pod needs."
