# METADATA
# description: Reads rendered fields, which may be absent, null or of the wrong type.
package archlint.lib.fields

list(parent, keys) := value if {
	value := object.get(parent, keys, null)
	is_array(value)
} else := []

map(parent, keys) := value if {
	value := object.get(parent, keys, null)
	is_object(value)
} else := {}

text(parent, keys) := as_text(object.get(parent, keys, null)) if is_object(parent)

else := ""

# METADATA
# description: The API server stores a null as the empty string.
as_text(value) := value if {
	is_string(value)
} else := "" if {
	value == null
} else := json.marshal(value)

# METADATA
# description: A spec's containers and then its init containers, each `{value, keys, init}`.
containers(spec) := [{"value": container, "keys": [field, i], "init": field == "initContainers"} |
	some field in ["containers", "initContainers"]
	some i, container in list(spec, field)
	is_object(container)
]
