package archlint.rules.sources.unchecked_workload

import data.archlint.lib.report
import data.archlint.lib.words

# invalid-field reports the slip. Its pods stay unchecked even where that finding is ignored.
findings contains finding if {
	not input.workload
	input.api.served == "none"
	not contains(object.get(input.object, "apiVersion", ""), ".")
	_sign.what == "containers"
	finding := report.finding({
		"message": $"{words.subject} has containers and was not checked, since no cluster serves its kind",
		"path": array.concat(["spec"], _sign.path),
		"key": "kind",
		"label": "not checked",
		"advice": "Correct its apiVersion or its kind.",
	})
}
