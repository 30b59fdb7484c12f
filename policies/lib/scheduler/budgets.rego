# METADATA
# description: For release rules, what the whole release takes of each resource of each quota.
package archlint.lib.budgets

import data.archlint.lib.quantity

# METADATA
# description: The charges, by `[namespace, quota, resource]`.
charges[_budget(charge)] contains charge if some charge in input.charges

# METADATA
# description: What is held for as long as the release is installed, by the same key.
held[budget] := sum([charge.held | some charge in members]) if some budget, members in charges

# METADATA
# description: For each object whose extra pod does not fit into a quota that the rest fits, the first such charge.
without_room contains min(tight) if some tight in _tight

# METADATA
# description: Says why the extra pod of such a charge does not fit.
account(charge) := concat("", [
	$"The release's running pods take {quantity.text(held[_budget(charge)])} of its {quantity.text(charge.hard)} ",
	$"{charge.resource}, and this pod needs {quantity.text(charge.extra.amount)} more.",
])

_budget(charge) := [charge.object.namespace, charge.quota, charge.resource]

_tight[charge.object] contains charge if {
	some charge in input.charges
	total := held[_budget(charge)]
	total <= charge.hard
	total + charge.extra.amount > charge.hard
}
