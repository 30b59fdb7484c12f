<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="arch-lint" tests="2" failures="0" errors="1" skipped="0">
<testsuite name="dormant" tests="1" failures="0" errors="0" skipped="0">
<properties><property name="coverage" value="1 of 1 workload template checked, 1 by exploring"/></properties>
<testcase classname="dormant" name="files on custom"><system-out>dormant/templates/pod.yaml:3: notice[nothing-rendered]: The chart installs no workload until a switch is on
templates/pod.yaml depends on pods
To check it as your users install it, give those values in a ci/*-values.yaml file or with --values.</system-out></testcase>
</testsuite>
<testsuite name="broken" tests="1" failures="0" errors="1" skipped="0">
<properties><property name="coverage" value="1 of 1 workload template checked, 1 by exploring"/></properties>
<testcase classname="broken" name="could not be checked (1)"><error message="The chart does not render: image is required">broken/templates/pod.yaml:8: The chart does not render: image is required
If a value is missing, supply it with --set image=VALUE or --values FILE, or in a ci/*-values.yaml file in the chart.
It renders with these values, and was explored with them:
  image: placeholder</error></testcase>
</testsuite>
</testsuites>
