# METADATA
# description: What the rules have found, for a rule that builds on others. It names none, so a new rule joins in.
package archlint.lib.all_rules

# METADATA
# description: Every rule's `refusals`.
refusals := union({found | found := data.archlint.rules[_][_].refusals})

# METADATA
# scope: document
# description: |
#   The findings that call for a value that places the pod. A rule of the placement group opts out with
#   `needs_no_placement_value := true`, and any other opts in with a set `placement_findings`.
placement_findings contains finding if {
	some name
	some finding in data.archlint.rules.placement[name].findings
	not data.archlint.rules.placement[name].needs_no_placement_value
}

placement_findings contains finding if {
	some group, name
	some finding in data.archlint.rules[group][name].placement_findings
}
