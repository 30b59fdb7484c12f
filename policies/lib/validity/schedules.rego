package archlint.lib.validity

import data.archlint.lib.quantity
import data.archlint.lib.version

_object_faults contains fault if {
	input.object.kind == "CronJob"
	some fault in _cron_faults
}

_cron_faults contains _refusal(node, ["schedule"], problem, advice) if {
	some node in _all("CronJobSpec")
	_has(node, "schedule")
	not _is_schedule(node.value.schedule)
	problem := $"is {_quoted(node.value.schedule)}, which is not a schedule"
	advice := "Write minute, hour, day, month and weekday (0 to 6), or a word such as @daily. A zone goes in timeZone."
}

_cron_faults contains _refusal(node, ["timeZone"], problem, "Name a zone such as Europe/Paris or Etc/UTC.") if {
	some node in _all("CronJobSpec")
	_has(node, "timeZone")
	not _is_zone(node.value.timeZone)
	problem := $"is {_quoted(node.value.timeZone)}, which is not a time zone"
}

# The server has a list of zones. Each of their names has this form.
_is_zone(name) if {
	name != "Local"
	regex.match(`^[A-Z][\w+-]{0,13}(/[A-Za-z][\w+-]{0,13})*$`, name)
}

_is_schedule(text) if text in {"@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"}

_is_schedule(text) if {
	startswith(text, "@every ")
	regex.match(`^@every [-+]?(0|([\d.]+(ns|us|µs|ms|s|m|h))+)$`, text)
}

_is_schedule(text) if {
	version.minor < 29
	split(text, "=")[0] in {"TZ", "CRON_TZ"}
}

_is_schedule(text) if {
	parts := [part | some part in split(strings.replace_n({"\t": " ", "\n": " "}, lower(text)), " "); part != ""]
	count(parts) == 5
	every i, part in parts {
		every span in split(part, ",") {
			_is_stepped(split(span, "/"), _cron_fields[i])
		}
	}
}

_cron_fields := [
	{"low": 0, "high": 59, "names": []},
	{"low": 0, "high": 23, "names": []},
	{"low": 1, "high": 31, "names": []},
	{"low": 1, "high": 12, "names": ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]},
	{"low": 0, "high": 6, "names": ["sun", "mon", "tue", "wed", "thu", "fri", "sat"]},
]

_is_stepped([""], _)

_is_stepped([span], field) if _is_span(split(span, "-"), field)

_is_stepped([span, step], field) if {
	_is_span(split(span, "-"), field)
	quantity.integer(step) > 0
}

_is_span(ends, _) if ends[0] in {"*", "?"}

_is_span(ends, field) if {
	count(ends) <= 2
	moments := array.flatten([field.low, _moment(ends[0], field), _moment(_last(ends), field), field.high])
	sort(moments) == moments
}

_moment(word, field) := field.low + i if {
	some i, name in field.names
	name == word
} else := quantity.integer(word)
