package archlint.lib.validity

import data.archlint.lib.quantity
import data.archlint.lib.version

# What a message calls each kind of text, and how to write one.
_syntaxes := {
	"AbsolutePath": ["path", "a path that starts with a slash"],
	"Address": ["IP address", "an address such as 10.0.0.1"],
	"AnnotationKey": ["key", _key_rule],
	"ClusterAddress": ["cluster IP", "None or an IP address, or leave it out"],
	"ContainerAmount": ["resource", "limits. or requests., then cpu, memory, ephemeral-storage or hugepages-<size>"],
	"DataKey": ["key", "up to 253 letters, digits, -, _ and ."],
	"DomainPath": ["controller", "a domain, a slash and a name"],
	"Driver": ["driver", "up to 63 letters, digits, dots and hyphens"],
	"FilePath": ["file", "a relative path that does not start with .. and has no .. in it"],
	"Header": ["header", "letters, digits and hyphens"],
	"Host": ["name", "up to 63 lower-case letters, digits and hyphens, with a letter first"],
	"IngressHost": ["host", "a DNS name in lower case, which may start with *., and has no scheme, port or path"],
	"LabelKey": ["key", _key_rule],
	"LabelValue": ["label value", "up to 63 letters and digits, with -, _ or . only between them"],
	"Name": ["name", _name_rule],
	"PaddedRange": ["range", _range_rule],
	"PathDown": ["path", "a path with no .. in it"],
	"PortName": ["port name", "up to 15 lower-case letters, digits and hyphens, or a number without quotes"],
	"Prefix": ["name", _name_rule],
	"Range": ["range", _range_rule],
	"RelativePath": ["relative path", "a path with no slash at its start and no .. in it"],
	"Segment": ["name", "a name with no / or % in it"],
	"Sysctl": ["sysctl", "a name such as net.core.somaxconn"],
	"Variable": ["variable name", "printable ASCII without =; before Kubernetes 1.32, letters, digits, -, _ and ."],
	"Webhook": ["webhook name", "a domain of at least three parts, such as check.example.com"],
	"WebhookUrl": ["address", "an https URL with no user, query or fragment"],
	"Wildcard": ["host", "a DNS name in lower case, which may start with *."],
	"Word": ["name", "up to 63 lower-case letters, digits and hyphens"],
}

_key_rule := "an optional domain and a slash, then up to 63 letters, digits, -, _ and ."

_name_rule := "up to 253 lower-case letters, digits, dots and hyphens, with a letter or digit at each end"

_range_rule := "an address and a prefix length, such as 10.0.0.0/8"

# The common ones do without regular expressions, which every call would have to compile anew.
_spells("LabelKey", text) if _is_key(split(text, "/"))

_spells("AnnotationKey", text) if _is_key(split(lower(text), "/"))

_spells("LabelValue", "")

_spells("LabelValue", text) if _is_label_word(text)

_spells("Name", text) if _is_domain(text)

_spells("Prefix", text) if _is_domain(_completed(text))

_spells("Word", text) if _is_dns_label(text)

_spells("Host", text) if {
	_is_dns_label(text)
	not _starts_with_digit(text)
}

_spells("Host", text) if {
	version.minor >= 36
	_is_dns_label(text)
}

_spells("PortName", text) if {
	count(text) <= 15
	_is_domain_part(text)
	not contains(text, "--")
	trim_left(text, "0123456789-") != ""
}

_spells("Variable", text) if _is_plain_variable(text)

_spells("Variable", text) if {
	not _is_plain_variable(text)
	not _is_before(32)
	regex.match(`^[ -<>-~]+$`, text)
}

_spells("DataKey", text) if {
	count(text) <= 253
	not text in {"", "."}
	not startswith(text, "..")
	trim_left(text, _word_letters) == ""
}

_spells("Segment", text) if {
	not text in {".", ".."}
	not contains(text, "/")
	not contains(text, "%")
}

_spells("AbsolutePath", text) if startswith(text, "/")

_spells("PathDown", text) if _stays_down(text)

_spells("RelativePath", text) if _is_relative(text)

_spells("FilePath", text) if {
	_is_relative(text)
	not startswith(text, "..")
}

_spells("Driver", text) if {
	count(text) <= 63
	_is_domain(lower(text))
}

_spells("Header", text) if trim_left(lower(text), _domain_letters) == ""

_spells("Wildcard", text) if _is_domain(trim_prefix(text, "*."))

_spells("IngressHost", text) if {
	_is_domain(trim_prefix(text, "*."))
	not _is_address(text)
}

_spells("Webhook", text) if {
	_is_domain(text)
	count(split(text, ".")) >= 3
}

_spells("DomainPath", text) if {
	_is_domain(split(text, "/")[0])
	regex.match(`^[^/]+/[\w/.~%!$&'()*+,;=:-]+$`, text)
}

_spells("Address", text) if _is_address(text)

_spells("ClusterAddress", "None")

_spells("ClusterAddress", text) if _is_address(text)

_spells("Range", text) if _is_range(text)

_spells("PaddedRange", text) if _is_range(trim_space(text))

_spells("ContainerAmount", text) if {
	[list, name] := split(text, ".")
	list in {"limits", "requests"}
	split(name, "-")[0] in {"cpu", "memory", "ephemeral", "hugepages"}
}

_spells("Sysctl", text) if regex.match(`^([a-z\d]([-\da-z_]*[a-z\d])?[./])*[a-z\d]([-\da-z_]*[a-z\d])?$`, text)

_spells("WebhookUrl", text) if regex.match(`^(?i:https)://[^/@?#\s]+(/[^?#]*)?[?#]*$`, text)

_domain_letters := "abcdefghijklmnopqrstuvwxyz0123456789-"

_word_letters := "abcdefghijklmnopqrstuvwxyz0123456789-_.ABCDEFGHIJKLMNOPQRSTUVWXYZ"

# The server appends letters to a prefix, so that may end in a hyphen.
_completed(prefix) := $"{trim_suffix(prefix, "-")}a" if endswith(prefix, "-")

else := prefix

_is_key(parts) if {
	count(parts) == 1
	_is_label_word(parts[0])
}

_is_key(parts) if {
	count(parts) == 2
	_is_key_prefix(parts[0])
	_is_label_word(parts[1])
}

# Most labels of most objects have one of these, and spelling it out is slow.
_is_key_prefix(text) if text in {"app.kubernetes.io", "helm.sh"}

else if _is_domain(text)

_is_label_word(text) if {
	count(text) <= 63
	_is_word(text, _word_letters)
}

_is_dns_label(text) if {
	count(text) <= 63
	_is_domain_part(text)
}

_is_domain(text) if {
	count(text) <= 253
	every part in split(text, ".") {
		_is_domain_part(part)
	}
}

_is_domain_part(text) if _is_word(text, _domain_letters)

_is_word(text, alphabet) if {
	text != ""
	trim(text, "-_.") == text
	trim_left(text, alphabet) == ""
}

_starts_with_digit(text) if trim_left(text, "0123456789") != text

_is_plain_variable(text) if {
	trim_left(text, "_ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789abcdefghijklmnopqrstuvwxyz-.") == ""
	not _starts_with_digit(text)
}

_stays_down(path) if not ".." in split(path, "/")

_is_relative(path) if {
	not startswith(path, "/")
	_stays_down(path)
}

_is_address(text) if {
	parts := split(text, ".")
	count(parts) == 4
	every part in parts {
		_is_up_to(part, 255)
	}
}

_is_address(text) if {
	count(split(text, ":")) > 2
	trim_left(lower(text), "0123456789abcdef:.") == ""
}

_is_range(text) if {
	[address, length] := split(text, "/")
	_is_address(address)
	_is_up_to(length, {true: 128, false: 32}[contains(address, ":")])
}

_is_up_to(digits, most) if {
	trim_left(digits, "0123456789") == ""
	quantity.integer(digits) <= most
}
