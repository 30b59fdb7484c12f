# METADATA
# description: What a pod takes from a node, summed as the scheduler does. Amounts are in thousandths.
package archlint.lib.resources

import data.archlint.lib.fields
import data.archlint.lib.quantity
import data.archlint.lib.version

# METADATA
# description: The pod's request for each resource that it needs some of. Empty when no pool states a size.
requests(spec) := object.union(amounts, {"pods": 1000}) if {
	count(_allocatable) > 0
	amounts := {name: amount |
		some name in _names(spec)
		amount := _rounded(name, _pod_request(spec, name) + _amount(spec, ["overhead", name]))
		amount > 0
	}
} else := {}

# METADATA
# description: What one node of the pool has of a resource. Undefined where the profile leaves it unchecked.
offered(pool, name) := _allocatable[pool.name][name] if {
	_allocatable[pool.name][name]
} else := 0 if {
	pool.allocatable
	not name in {"cpu", "memory", "pods", "ephemeral-storage"}
}

# METADATA
# description: The resources of which an empty node of the pool has too little.
lacking(pool, wanted) := {name | some name, amount in wanted; offered(pool, name) < amount}

# METADATA
# description: The ports that the pod holds on its node while it runs, each with its keys into the spec.
host_ports(spec) := [{"name": _port_name(port, number), "path": [field, i, "ports", j, key]} |
	some field in ["containers", "initContainers"]
	some i, container in fields.list(spec, field)
	_keeps_running(field, container)
	some j, port in fields.list(container, "ports")
	key := _host_port_key(spec, port)
	number := port[key]
	is_number(number)
]

# METADATA
# description: Keys into the spec, to the largest single request for a resource.
largest_path(spec, name) := max({[amount, path] |
	some holder in _holders(spec)
	path := array.concat(holder.path, _request_keys(holder.value, name))
	amount := request(holder.value, name)
})[1]

# METADATA
# description: A container's request. Its limit stands in where it has none.
request(container, name) := _amount(container, _request_keys(container, name))

_allocatable[pool.name] := amounts if {
	some pool in data.profile.pools
	pool.allocatable
	amounts := {name: _rounded(name, quantity.milli(text)) | some name, text in pool.allocatable}
}

# The scheduler counts CPU in thousandths, and all else in whole units.
_rounded(name, amount) := amount if name == "cpu"

else := amount if amount % 1000 == 0

else := (amount + 999) - ((amount + 999) % 1000)

_amount(parent, keys) := amount if {
	amount := quantity.milli(object.get(parent, keys, null))
} else := 0

_request_keys(holder, name) := ["resources", kind, name] if {
	kinds := [kind | some kind in ["requests", "limits"]; name in object.keys(fields.map(holder, ["resources", kind]))]
	kind := kinds[0]
}

_holders(spec) := array.concat([{"path": [], "value": spec}], [{"path": [field, i], "value": container} |
	some field in ["containers", "initContainers"]
	some i, container in fields.list(spec, field)
])

_names(spec) := object.keys(fields.map(spec, "overhead")) | {name |
	some holder in _holders(spec)
	some kind in ["requests", "limits"]
	some name, _ in fields.map(holder.value, ["resources", kind])
}

_pod_request(spec, name) := request(spec, name) if _set_for_the_pod(spec, name)

else := max(array.concat([running], starting)) if {
	inits := fields.list(spec, "initContainers")
	running := sum([request(container, name) | some container in fields.list(spec, "containers")]) + _sidecars(inits, name)
	starting := [(request(init, name) + _sidecars(array.slice(inits, 0, i), name)) | some i, init in inits]
}

_sidecars(inits, name) := sum([request(init, name) | some init in inits; init.restartPolicy == "Always"])

_set_for_the_pod(spec, name) if {
	spec.resources
	regex.match(`^(cpu|memory|hugepages-.+)$`, name)
	not _drops_pod_level_resources
	keys := _request_keys(spec, name)
	not _defaults_to_containers(spec, keys)
}

# A pod-level limit stands in for the request only where no container asks for the resource.
_defaults_to_containers(spec, [_, "limits", name]) if {
	name in {"cpu", "memory"}
	some field in ["containers", "initContainers"]
	some container in fields.list(spec, field)
	_request_keys(container, name)
}

_drops_pod_level_resources if version.minor < 34

_keeps_running("containers", _)

_keeps_running("initContainers", container) if container.restartPolicy == "Always"

_host_port_key(_, port) := "hostPort" if port.hostPort > 0

_host_port_key(spec, port) := "containerPort" if {
	spec.hostNetwork == true
	object.get(port, "hostPort", 0) in {0, null}
}

_port_name(port, number) := concat("", [address, $"{number}/", protocol]) if {
	host := fields.text(port, "hostIP")
	address := object.get({"": "", "0.0.0.0": ""}, host, $"{host}:")
	stated := fields.text(port, "protocol")
	protocol := object.get({"": "TCP"}, stated, stated)
}
