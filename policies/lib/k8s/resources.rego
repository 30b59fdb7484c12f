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
		amount := _rounded(name, total(spec, "requests", name) + overhead(spec, name))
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
host_ports(spec) := [_host_port(port, number, array.concat(container.keys, ["ports", i, key])) |
	some container in fields.containers(spec)
	_keeps_running(container)
	some i, port in fields.list(container.value, "ports")
	key := _host_port_key(spec, port)
	number := port[key]
	is_number(number)
]

# METADATA
# description: Keys into the spec, to the largest single request for a resource.
largest_path(spec, name) := largest_of(spec, "requests", name)

# METADATA
# description: The same among the "requests" or the "limits".
largest_of(spec, kind, name) := max({[amount, path] |
	some holder in _holders(spec)
	amount := stated(holder.value, kind, name)
	path := array.concat(holder.keys, keys_of(holder.value, kind, name))
})[1]

# METADATA
# scope: document
# description: Keys into a container, to what `stated` reads.
keys_of(container, "requests", name) := _request_keys(container, name)

keys_of(_, "limits", name) := ["resources", "limits", name]

# METADATA
# description: A container's request. Its limit stands in where it has none.
request(container, name) := _amount(container, _request_keys(container, name))

# METADATA
# scope: document
# description: A container's "requests" or "limits" for a resource. Undefined where it states none.
stated(container, "requests", name) := request(container, name)

stated(container, "limits", name) := _amount(container, ["resources", "limits", name]) if {
	name in object.keys(fields.map(container, ["resources", "limits"]))
}

# METADATA
# description: The pod's "requests" or "limits" for a resource, without its overhead.
total(spec, kind, name) := stated(spec, kind, name) if _set_for_the_pod(spec, kind, name)

else := max(array.concat([running], starting)) if {
	inits := fields.list(spec, "initContainers")
	running := _sum(fields.list(spec, "containers"), kind, name) + _sum(_sidecars(inits), kind, name)
	starting := [_sum(array.concat([init], _sidecars(array.slice(inits, 0, i))), kind, name) | some i, init in inits]
}

overhead(spec, name) := _amount(spec, ["overhead", name])

# METADATA
# description: Holds when the pod has resources of its own, beside its containers', and the cluster minds them.
has_pod_level(spec) if {
	not _drops_pod_level_resources
	some kind in ["requests", "limits"]
	count(fields.map(spec, ["resources", kind])) > 0
}

# METADATA
# description: Of the pod's host ports, those that the pool's nodes use already.
ports_taken(pool, spec) := [port |
	some taken in pool.hostPortsInUse
	some port in host_ports(spec)
	[port.number, port.protocol] == [taken.port, taken.protocol]
]

# METADATA
# description: Holds for a resource that a device plugin or an operator offers, such as nvidia.com/gpu.
is_extended(name) if {
	contains(name, "/")
	not contains(name, "kubernetes.io/")
}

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

_holders(spec) := array.concat([{"keys": [], "value": spec}], fields.containers(spec))

_names(spec) := object.keys(fields.map(spec, "overhead")) | {name |
	some holder in _holders(spec)
	some kind in ["requests", "limits"]
	some name, _ in fields.map(holder.value, ["resources", kind])
}

_sum(containers, kind, name) := sum([stated(container, kind, name) | some container in containers])

_sidecars(inits) := [init | some init in inits; init.restartPolicy == "Always"]

_set_for_the_pod(spec, kind, name) if {
	spec.resources
	regex.match(`^(cpu|memory|hugepages-.+)$`, name)
	not _drops_pod_level_resources
	stated(spec, kind, name)
	not _defaults_to_containers(spec, kind, _request_keys(spec, name))
}

# A pod-level limit stands in for the request only where no container asks for the resource.
_defaults_to_containers(spec, "requests", [_, "limits", name]) if {
	name in {"cpu", "memory"}
	some container in fields.containers(spec)
	_request_keys(container.value, name)
}

_drops_pod_level_resources if version.minor < 34

_keeps_running(container) if not container.init

_keeps_running(container) if container.value.restartPolicy == "Always"

_host_port_key(_, port) := "hostPort" if port.hostPort > 0

_host_port_key(spec, port) := "containerPort" if {
	spec.hostNetwork == true
	object.get(port, "hostPort", 0) in {0, null}
}

_host_port(port, number, path) := {"name": name, "number": number, "protocol": protocol, "path": path} if {
	host := fields.text(port, "hostIP")
	address := object.get({"": "", "0.0.0.0": ""}, host, $"{host}:")
	written := fields.text(port, "protocol")
	protocol := object.get({"": "TCP"}, written, written)
	name := $"{address}{number}/{protocol}"
}
