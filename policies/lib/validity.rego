# METADATA
# description: What the API server makes of a pod's placement, image and resource fields.
package archlint.lib.validity

default placement_invalid := false

placement_invalid if {
	some field, type in {"nodeSelector": "object", "affinity": "object", "tolerations": "array"}
	not type_name(input.workload.pod.spec[field]) in {type, "null"}
}
