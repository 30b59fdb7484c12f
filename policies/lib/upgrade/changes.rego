# METADATA
# description: How an object differs from its previous version, once the API server has filled in its defaults.
package archlint.lib.changes

import data.archlint.lib.quantity

# METADATA
# description: The scalars at or below these keys that differ, each as `{path, from, to}`. Null stands for absence.
below(keys) := between(keys, before(keys), after(keys))

# METADATA
# description: The same for two given values of that field.
between(keys, old, new) := [change |
	old != new
	was := _scalars(keys, old)
	now := _scalars(keys, new)
	some path in sort(object.keys(was) | object.keys(now))
	change := {"path": path, "from": object.get(was, [path], null), "to": object.get(now, [path], null)}
	not _is_same(change)
	not is_unknown(path)
]

before(keys) := object.get(input.update.from, keys, null)

after(keys) := object.get(input.update.to, keys, null)

# METADATA
# scope: document
# description: Holds for a field that is random, or that only the cluster knows.
is_unknown(path) if {
	some unknown in input.update.unknown
	starts_with(path, unknown)
}

is_unknown(path) if {
	some key in path
	key in input.update.lookedUp
}

starts_with(path, keys) if array.slice(path, 0, count(keys)) == keys

_scalars(keys, value) := {whole_path: _as_scalar(whole_path, part) |
	walk(value, [path, part])
	whole_path := array.concat(keys, path)
}

_as_scalar(_, part) := part if type_name(part) in {"string", "number", "boolean"}

_as_scalar(path, part) := {} if {
	is_object(part)
	_counts_when_empty(path)
	every value in part {
		value == null
	}
}

_is_same(change) if change.from == change.to

_is_same(change) if {
	_is_quantity(change.path)
	quantity.compare(change.from, change.to) == 0
}

_is_same(change) if {
	change.from == null
	_is_default(change.path, change.to, input.update.to)
}

_is_same(change) if {
	change.to == null
	_is_default(change.path, change.from, input.update.from)
}

_is_quantity(path) if _parent(path) in {"requests", "limits", "overhead"}

_is_quantity(path) if _name(path) in {"sizeLimit", "divisor"}

_name(path) := path[count(path) - 1]

_parent(path) := path[count(path) - 2] if count(path) > 1

else := ""

_sibling(whole, path, key) := object.get(whole, array.concat(array.slice(path, 0, count(path) - 1), [key]), "")
