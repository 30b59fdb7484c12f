package archlint.rules.fields.missing_reference

import data.archlint.lib.fields
import data.archlint.lib.order
import data.archlint.lib.placement
import data.archlint.lib.pod
import data.archlint.lib.report
import data.archlint.lib.words

# That a pod is given an address does not prove that it calls it.
findings contains finding if {
	order.awaited
	"pre-install" in order.runs
	not placement.idle
	some id, timings in data.release.timings
	["Service", input.namespace, name] = split(id, "/")
	versions := [object.union(timing, {"name": name}) | some timing in timings]
	not _served(versions, "pre-install")
	keys := min([keys | some [keys, label, text] in _settings; _is_address_of(name, label, text)])
	finding := report.finding({
		"message": $"{_on_profile("may fail a first install")}: {_absent("Service", versions)}",
		"path": pod.path_to(keys),
		"key": $"Service/{name}",
		"label": "is not there in time",
		"details": sort({order.why_absent(made, "Service", "pre-install") | some made in versions}),
		"advice": $"If {words.subject} calls that address, run it once the release is installed.",
		"level": "warning",
		"remedies": _after_the_release(versions, ["pre-install"]),
	})
}

# [keys, a variable's name or "", text]
_settings contains [array.concat(container.keys, ["env", j, "value"]), variable.name, variable.value] if {
	some container in fields.containers(_spec)
	some j, variable in container.value.env
}

_settings contains [array.concat(container.keys, [list, j]), "", text] if {
	some container in fields.containers(_spec)
	some list in ["args", "command"]
	some j, text in container.value[list]
}

# A hook that makes a certificate names the Service too, but with no port, scheme or client.
_is_address_of(name, label, text) if {
	contains(text, name)
	host := concat("", [name, `(\.`, input.namespace, `(\.svc[\w.-]*)?)?`])
	some [before, after] in array.concat(_around_an_address, [["^", "$"] | _names_a_host(label)])
	regex.match(concat("", [before, host, after]), text)
}

_around_an_address := [
	[`(^|[\s=,"'])`, `:\d{2,5}($|[\s,/"';])`],
	[`(://|@)`, `($|[\s:/"';?])`],
	[`(\bnc( -\w+( \d+)?)*|\bnslookup|\bgetent hosts| -h) "?`, `($|[\s"';])`],
]

_names_a_host(label) if {
	regex.match(`(?i)(HOST|HOSTNAME|ADDR|ADDRESS|SERVER)$`, label)
	not regex.match(`(?i)CERT|TLS|WEBHOOK`, label)
}
