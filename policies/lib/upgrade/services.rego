package archlint.lib.updates

import data.archlint.lib.changes

# An update that names no address, family or port keeps the one that the Service has.
_has_address if {
	kind == "Service"
	not "ExternalName" in {_old("type"), _new("type")}
}

_balances_load if {
	kind == "Service"
	{_old("type"), _new("type")} == {"LoadBalancer"}
}

_address(whole) := address if {
	address := _stated(object.get(whole, ["spec", "clusterIP"], null))
	address != null
} else := object.get(whole, ["spec", "clusterIPs", 0], null)

_candidates contains _refusal(["spec", "clusterIP"], old, new, _allocated(old, new, "address")) if {
	_has_address
	[old, new] := [_address(input.update.from), _address(input.update.to)]
	new != null
	new != old
}

_candidates contains _refusal(["spec", "type"], old, _new("type"), {"why": "the installed Service stays headless"}) if {
	_has_address
	_old("clusterIP") == "None"
	_new("clusterIP") == null
	_new("type") in {"NodePort", "LoadBalancer"}
	old := "ClusterIP"
}

_candidates contains _refusal(keys, old, new, {}) if {
	_has_address
	_new("clusterIP") != "None"
	keys := ["spec", "ipFamilies", 0]
	[old, new] := [changes.before(keys), changes.after(keys)]
	not null in {old, new}
	old != new
}

_candidates contains {"field": keys, "changes": changes.below(keys)} if {
	_balances_load
	keys := ["spec", "loadBalancerClass"]
}

_candidates contains _refusal(["spec", "healthCheckNodePort"], old, new, _allocated(old, new, "port")) if {
	_balances_load
	{_old("externalTrafficPolicy"), _new("externalTrafficPolicy")} == {"Local"}
	[old, new] := [_old("healthCheckNodePort"), _new("healthCheckNodePort")]
	new != null
	new != old
}

_allocated(old, new, what) := {"unless": $"that is the {what} which it was given"} if {
	old == null
	new != "None"
} else := {}
