# METADATA
# description: The phrases that findings share.
package archlint.lib.words

import data.archlint.lib.fields

# METADATA
# description: Such as "Job web-migrate (pre-upgrade hook)".
subject := concat("", [fields.text(input.object, "kind"), " ", _name, _part, _hook])

# METADATA
# scope: document
# description: For a hook, the operation that it breaks, as the end of a sentence. Otherwise empty.
default consequence := ""

consequence := consequence_at(input.hook.events)

# METADATA
# description: The same for a hook that breaks only at these events.
consequence_at(events) := $", so every {list(operations)} times out" if {
	operations := {operation |
		some event in events
		some suffix, operation in _operation_by_suffix
		endswith(event, suffix)
	}
	count(operations) > 0
} else := ""

# METADATA
# description: Such as "a, b and c". A set is sorted; an array keeps its order.
list(items) := _join(_ordered(items), " and ")

# METADATA
# description: Such as "a, b or c".
either(items) := _join(_ordered(items), " or ")

# METADATA
# description: Such as "1 node" or "3 nodes".
counted(number, noun) := $"1 {noun}" if number == 1

else := $"{number} {noun}s"

# METADATA
# description: Such as "spec.ports[0].name".
field(keys) := trim_prefix(concat("", [_step(key) | some key in keys]), ".")

# METADATA
# description: Such as "workers (2 nodes)".
pool(declared) := concat("", [declared.name, _size(declared)])

# METADATA
# description: Holds for two keys that differ only in case, in their prefix, or in an old and a new name.
confusable(a, b) if {
	a != b
	_stem(a) == _stem(b)
}

_step(key) := $"[{key}]" if is_number(key)

else := $".{key}"

_stem(key) := replace(parts[count(parts) - 1], "master", "control-plane") if parts := split(lower(key), "/")

_size(declared) := "" if {
	not declared.nodes
} else := $" ({declared.nodes.min} or more nodes)" if {
	not declared.nodes.max
} else := $" ({declared.nodes.min} to {declared.nodes.max} nodes)" if {
	declared.nodes.min < declared.nodes.max
} else := $" ({counted(declared.nodes.max, "node")})"

_ordered(items) := sort(items) if is_set(items)

else := items

_join(items, _) := concat("", items) if count(items) < 2

_join(items, word) := concat(word, [concat(", ", array.slice(items, 0, last)), items[last]]) if {
	last := count(items) - 1
	last > 0
}

_name := name if {
	name := fields.text(input.object, ["metadata", "name"])
	name != ""
} else := fields.text(input.object, ["metadata", "generateName"])

default _part := ""

_part := $" ({input.workload.part})" if input.workload.part

default _hook := ""

_hook := $" ({concat(", ", input.hook.events)} hook)" if input.hook.events

_operation_by_suffix := {"-install": "install", "-upgrade": "upgrade", "-rollback": "rollback", "-delete": "uninstall"}
