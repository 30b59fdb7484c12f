<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="arch-lint" tests="2" failures="1" errors="0" skipped="0">
<testsuite name="app" tests="2" failures="1" errors="0" skipped="0">
<properties><property name="coverage" value="1 of 1 workload template checked"/></properties>
<testcase classname="app" name="Pod legacy-1.1.0 in default on arm64"><system-out>verdict: unschedulable</system-out></testcase>
<testcase classname="app" name="Pod web-1.1.0 in default on arm64"><failure type="arch-mismatch" message="Pod web-1.1.0 stays Pending on arm64">app/values.yaml:7: error[arch-mismatch]: Pod web-1.1.0 stays Pending on arm64
arm64: kubernetes.io/arch is arm64, and the pod selects amd64
Lift the pin, or let it accept arm64.</failure><system-out>verdict: unschedulable</system-out></testcase>
</testsuite>
</testsuites>
