<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="arch-lint" tests="1" failures="0" errors="0" skipped="0">
<testsuite name="app" tests="1" failures="0" errors="0" skipped="0">
<properties><property name="coverage" value="1 of 1 workload template checked"/></properties>
<testcase classname="app" name="Pod app in default on multi-arch"><system-out>verdict: fits</system-out></testcase>
</testsuite>
</testsuites>
