# METADATA
# title: Something that holds a pod was not checked
# description: >-
#   No scenario, and nothing that exploring tried, renders this pod of a template; or a custom resource of an unknown
#   kind has containers, or an image beside placement fields. The finding names the values that hide the template.
#   Policies and GitOps releases, which only describe containers, are left alone.
# custom:
#   level: notice
#   advice: >-
#     Add a scenario that renders it, in a ci/*-values.yaml file or in .arch-lint.yaml. Describe a custom resource under
#     workloadKinds.
package archlint.rules.sources.unchecked_workload

import data.archlint.lib.fields
import data.archlint.lib.report
import data.archlint.lib.words

source_findings contains finding if {
	some template in input.source.workloadTemplates
	not _is_said_of_the_whole_chart(template)
	not _is_behind_broken_switch(template)
	finding := report.finding({
		"message": $"A pod in {template.template} was not checked: {_cause(template)}",
		"key": template.template,
		"label": "never rendered",
		"advice": "To check it, add a scenario that renders it: a ci/*-values.yaml file, or one in .arch-lint.yaml.",
		"subject": report.location(template),
	})
}

findings contains finding if {
	not input.workload
	not _is_built_in
	group := split(fields.text(input.object, "apiVersion"), "/")[0]
	contains(group, ".")
	not _only_describes_pods(group)
	finding := report.finding({
		"message": $"{words.subject} has {_sign.what} and was not checked, since its kind is unknown",
		"path": array.concat(["spec"], _sign.path),
		"key": "kind",
		"cause": $"{input.object.kind}.{group}",
		"label": "not checked",
		"advice": $"Say where {input.object.kind} keeps its pods under workloadKinds in .arch-lint.yaml.",
	})
}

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

_is_built_in if input.api.served == "built-in"

_is_said_of_the_whole_chart(template) if {
	input.source.rendersWorkloads == false
	not template.inSubchart
	not template.isTest
}

_is_behind_broken_switch(template) if {
	some broken in input.source.brokenSwitches
	template.template in broken.hides
}

_cause(template) := $"it depends on {concat(", ", template.switches)}" if {
	count(template.switches) > 0
} else := "no scenario renders it"

_only_describes_pods(_) if input.object.kind in {"Application", "ApplicationSet", "SidecarSet"}

_only_describes_pods(group) if {
	some domain in ["kyverno.io", "gatekeeper.sh", "fluxcd.io", "helm.cattle.io"]
	endswith(group, domain)
}

_sign := {"what": "containers", "path": path} if {
	path := min([path | walk(input.object.spec, [path, value]); _holds_container(path, value)])
} else := {"what": "an image and placement fields", "path": path} if {
	path := min([path | walk(input.object.spec, [path, value]); _names_image(path, value)])
	walk(input.object.spec, [other, placing])
	_places_pod(other, placing)
}

_names_image(path, value) if {
	path[count(path) - 1] in {"image", "imageName", "baseImage", "dockerImage", "containerImage"}
	count(value) > 0
}

_places_pod(path, value) if {
	path[count(path) - 1] in {"nodeSelector", "tolerations", "affinity"}
	count(value) > 0
}

_places_pod(path, value) if {
	path[count(path) - 1] == "resources"
	count(object.keys(value) & {"requests", "limits"}) > 0
}

_holds_container(path, value) if {
	path[count(path) - 1] == "containers"
	is_string(value[_].image)
}

_holds_container(path, value) if {
	path[count(path) - 1] == "container"
	is_string(value.image)
}
