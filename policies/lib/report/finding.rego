# METADATA
# description: How a built-in rule makes a finding. Every `..._finding` function here ends in `finding`.
package archlint.lib.report

_known_fields := {
	"message", # One sentence: what breaks, and when. No other field is required.
	"path", # Keys into the object, to the value at fault or to where the missing one belongs.
	"object", # In `release_findings`: what it is about, from `reference`.
	"subject", # In `source_findings`: where it lies, from `location`.
	"evidence", # In `source_findings`: its fact's `evidence`, which gives it an object, values and related lines.
	"label", # A few words to print under the line.
	"details", # Further lines that say why.
	"advice", # What to do.
	"remedies", # Changes that might clear it, from `remedies`, the smallest first.
	"key", # Tells apart a rule's findings on one object. It is in the fingerprint, so holds no version or index.
	"cause", # A rule's findings with one cause are shown as one.
	"level", # "warning" or "notice", where this finding is milder than the rule and the user's settings say.
	"rejects", # True if the API server or the platform refuses the object.
	"fit", # How many of the workload's pods are scheduled, where the fault keeps the others Pending.
	"stops", # True if the pod is scheduled, and a container of it never starts.
	"image", # The image that it is about, by which an ignore can match it.
	"piece", # "tag" where an image's tag is at fault; "probably-tag" where its name may be instead.
	"inTemplate", # True if the template is at fault, whatever value feeds the field.
	"wantedPlatforms", # A later tag of that image that has all of these might clear it.
	"acrossVersions", # True if it compares two versions, so that a second render may show it to be chance.
	"foresees", # True if it rests on `input.versioned`, which a render of the next release must then bear out.
	"removed", # In `release_findings`: what it is about, as an index into `input.removed`.
	"related", # Lines of files other than the source's that bear on it, each `{file, line, message}`.
}

# METADATA
# scope: document
# description: A finding with these fields. One that is null is left out, and one that is unknown stops the evaluation.
finding(given) := object.union({"path": [], "details": [], "remedies": []}, _without_nulls(given))

# A rule misspelt a field, or gave no message. Rego cannot raise an error, but a second result is one.
finding(given) := "malformed" if {
	wrong := (object.keys(given) - _known_fields) | ({"message"} - object.keys(given))
	count(wrong) > 0

	# regal ignore:print-or-trace-call
	print("Unknown or missing fields of a finding:", wrong)
}

# METADATA
# description: The `object` of a finding, for one of `input.workloads` or `input.objects`.
reference(item) := object.filter(item, ["kind", "name", "namespace", "part"])

# METADATA
# description: The `subject` of a finding, for a fact in `input.source` that has a file and a line.
location(fact) := object.filter(fact, ["file", "line"])

_without_nulls(given) := {name: value | some name, value in given; value != null}
