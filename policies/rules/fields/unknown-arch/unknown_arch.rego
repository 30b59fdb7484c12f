# METADATA
# title: An architecture is spelled as no kubelet reports it
# description: |
#   Kubelets label nodes with Go's names for architectures. Fires when a selector or node affinity compares the arch
#   label with another name, such as `x86_64`, `aarch64` or `armhf`, which matches no node.
# custom:
#   level: warning
#   advice: Write `amd64`, `arm64`, `arm`, `ppc64le`, `s390x` or `riscv64`.
package archlint.rules.fields.unknown_arch

import data.archlint.lib.remedies
import data.archlint.lib.report
import data.archlint.lib.validity
import data.archlint.lib.words

findings contains finding if {
	some label in validity.node_labels
	label.key in {"kubernetes.io/arch", "beta.kubernetes.io/arch"}
	some use in label.values
	is_string(use.value)
	not use.value in _reported
	finding := report.finding(object.union(_correction(use), {
		"message": $"{words.subject} names the architecture {use.value}, which no node of {data.profile.name} reports",
		"path": use.path,
		"label": "no kubelet reports this",
		"key": use.value,
	}))
}

# The empty value is a mismatch like any other, and no slip of spelling. Krustlet reports wasm32-wasi.
_reported contains arch if some arch in ["", "wasm32-wasi"]

_reported contains arch if some arch in data.arch_names

_reported contains platform.arch if {
	some pool in data.profile.pools
	some platform in pool.platforms
}

_correction(use) := {"advice": $"Write {arch}.", "remedies": [remedies.set_field(use.path, arch)]} if {
	arch := _meant(trim_left(replace(lower(use.value), "linux", ""), "-_/"))
} else := {"advice": "Write the name that `kubectl get nodes -L kubernetes.io/arch` shows."}

_meant(spelling) := spelling if {
	spelling != ""
	spelling in _reported
} else := data.arch_names[spelling]
