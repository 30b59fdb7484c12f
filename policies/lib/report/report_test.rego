package archlint.lib.report_test

import data.archlint.lib.report

test_fills_in_the_lists_and_leaves_out_a_null if {
	finding := report.finding({"message": "m", "level": null, "details": ["d"], "rejects": false})
	finding == {"message": "m", "path": [], "details": ["d"], "remedies": [], "rejects": false}
}
