# METADATA
# description: Kubernetes quantities as whole thousandths, so that sums and comparisons are exact.
package archlint.lib.quantity

# Nothing here is a regular expression, which WASM would compile anew for every object.
_digits := "0123456789"

_usual_units := {"m": 1, "": 1000, "Ki": 1024000, "Mi": 1048576000, "Gi": 1073741824000}

_powers_of_ten := {
	"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18,
	"Ki": 0, "Mi": 0, "Gi": 0, "Ti": 0, "Pi": 0, "Ei": 0,
}

_binary := {
	"Ki": 1024,
	"Mi": 1048576,
	"Gi": 1073741824,
	"Ti": 1099511627776,
	"Pi": 1125899906842624,
	"Ei": 1152921504606846976,
}

# METADATA
# description: |
#   A quantity, given as text or a number, in thousandths: 1500 for "1.5". Anything finer is rounded up, as the
#   API server does. Undefined for what is not a quantity.
milli(value) := to_number(trim_suffix(spelling, suffix)) * unit if {
	# Arithmetic is slow in WASM, so the usual spellings take a single step.
	spelling := $"{value}"
	suffix := trim_left(spelling, _digits)
	unit := _usual_units[suffix]
	suffix != spelling
	not startswith(spelling, "0")
} else := signed if {
	value != null
	[sign, unsigned] := _signed(trim_space($"{value}"))
	suffix := trim_left(unsigned, "0123456789.")
	[whole, fraction] := _decimal(split(trim_suffix(unsigned, suffix), "."))
	digits := integer(concat("", [whole, fraction]))
	size := _shifted(digits * object.get(_binary, suffix, 1), (_exponent(suffix) + 3) - count(fraction))
	signed := size * object.get({"-": -1}, sign, 1)
}

# METADATA
# description: Negative, zero or positive as the first quantity is less than, equal to or more than the second.
compare(a, b) := milli(a) - milli(b)

# METADATA
# description: The integer that the text spells, leading zeros allowed.
integer(text) := to_number(concat("", [trim_left(sign, "+"), max({trim_left(digits, "0"), "0"})])) if {
	[sign, digits] := _signed(text)
	digits != ""
	trim_left(digits, _digits) == ""
}

# METADATA
# description: Division of whole numbers, rounded down. Plain division would round long quotients.
quotient(dividend, divisor) := round((dividend - (dividend % divisor)) / divisor)

# METADATA
# description: Thousandths as a quantity, in the largest unit that spells them exactly.
text(thousandths) := $"{thousandths}m" if {
	thousandths % 1000 != 0
} else := $"{quotient(thousandths, size * 1000)}{suffix}" if {
	[size, suffix] := max({[size, suffix] |
		some suffix, size in object.union(_binary, {"": 1, "M": 1000000, "G": 1000000000})
		thousandths % (size * 1000) == 0
		thousandths >= size * 1000
	})
} else := "0"

_signed(text) := [substring(text, 0, 1), substring(text, 1, -1)] if substring(text, 0, 1) in {"+", "-"}

else := ["", text]

_decimal(parts) := [parts[0], ""] if count(parts) == 1

_decimal(parts) := parts if count(parts) == 2

_exponent(suffix) := _powers_of_ten[suffix]

_exponent(suffix) := integer(power) if {
	lower(substring(suffix, 0, 1)) == "e"
	power := substring(suffix, 1, -1)
	count(trim_left(power, "+-")) <= 3
}

_shifted(number, 0) := number

_shifted(number, places) := number * _ten_to(places) if places > 0

_shifted(number, places) := quotient((number + divisor) - 1, divisor) if {
	places < 0
	divisor := _ten_to(0 - places)
}

_ten_to(power) := to_number(concat("", array.concat(["1"], ["0" | some _ in numbers.range(1, power)])))
