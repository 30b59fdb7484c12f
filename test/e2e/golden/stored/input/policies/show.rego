# WASM keeps neither sets nor keys in order, so whatever is printed is sorted first.
package team.show

only(value, keys) := concat(" ", [$"{key}={text(value[key])}" | some key in keys; key in object.keys(value)])

fields(name, value, keys) := [$"{name}: {only(value, keys)}"]

each(name, values, keys) := sort([$"{name}: {only(value, keys)}" | some value in values])

text(value) := $"[{concat(", ", sort(leaves(value)))}]" if {
	type_name(value) in {"object", "array", "set"}
} else := json.marshal(value)

leaves(value) := [$"{concat(".", [$"{key}" | some key in path])}:{json.marshal(leaf)}" |
	walk(value, [path, leaf])
	not type_name(leaf) in {"object", "array", "set"}
]
