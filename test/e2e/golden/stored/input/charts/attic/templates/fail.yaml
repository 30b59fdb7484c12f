{{ fail "The config excludes this chart" }}
