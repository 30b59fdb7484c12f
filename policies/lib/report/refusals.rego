package archlint.lib.report

import data.archlint.lib.admission
import data.archlint.lib.fields
import data.archlint.lib.words

# METADATA
# description: The finding for a refusal (see `admission`). Undefined unless the refusal is confirmed.
refusal_finding(refusal) := _refused(refusal, level) if {
	level := admission.level(refusal)
	level in {"error", "warning"}
}

# METADATA
# description: The finding for a refusal that is not confirmed.
advisory_finding(refusal) := _refused(refusal, "notice") if admission.level(refusal) == "notice"

_refused(refusal, level) := finding(object.union(object.remove(refusal, ["by", "reason", "unsure", "firm"]), {
	"message": $"{data.profile.name} {verb} {words.subject}{_consequence(level)}: {refusal.reason}",
	"details": array.concat(fields.list(refusal, "details"), _provenance(refusal, level)),
	"level": object.get({"error": null}, level, level),
	"rejects": level == "error",
})) if {
	verb := object.get({"error": "refuses"}, level, "may refuse")
}

_consequence(level) := replace(words.consequence, "times out", object.get({"error": "fails"}, level, "may fail"))

_provenance(refusal, level) := array.flatten([
	[$"Policy: {policy}." | policy := entry.policy],
	[note | note := entry.note],
	["The platform may exempt this installer." | level == "warning"; entry.level == "warning"; not entry.note],
	["Its namespace is excluded, which may not lift this." | admission.eased(refusal); entry.whenExcluded == "warning"],
	["This is unconfirmed: try an install to be sure." | level == "notice"],
]) if {
	entry := admission.active[refusal.by]
}
