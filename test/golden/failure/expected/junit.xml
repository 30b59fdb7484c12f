<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="arch-lint" tests="2" failures="0" errors="1" skipped="0">
<testsuite name="dormant" tests="1" failures="0" errors="0" skipped="0">
<testcase classname="dormant" name="files on custom"><system-out>dormant/templates/pod.yaml:3: warning[nothing-rendered]: No scenario renders the chart&#39;s workloads, so they were not checked
templates/pod.yaml depends on pods
Supply values that switch them on: with --values or --set, or in a ci/*-values.yaml file in the chart.</system-out></testcase>
</testsuite>
<testsuite name="broken" tests="1" failures="0" errors="1" skipped="0">
<testcase classname="broken" name="could not be checked (1)"><error message="The chart does not render: image is required">broken/templates/pod.yaml:8: The chart does not render: image is required
If a value is missing, supply it with --set image=VALUE or --values FILE, or in a ci/*-values.yaml file in the chart.</error></testcase>
</testsuite>
</testsuites>
