package archlint.rules.capacity.host_port_taken_test

import data.archlint.lib.fixtures_test as fixtures
import data.archlint.rules.capacity.host_port_taken as rule

test_port_in_use if {
	some finding in _findings("TCP")
	endswith(finding.message, "is in use")
}

test_same_number_on_another_protocol if count(_findings("UDP")) == 0

_findings(protocol) := findings if {
	profile := fixtures.profile([{"hostPortsInUse": [{"port": 80, "protocol": protocol}]}])
	findings := rule.findings with input as fixtures.workload(fixtures.host_port, {}) with data.profile as profile
}
