<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="arch-lint" tests="12" failures="6" errors="0" skipped="0">
<testsuite name="shop" tests="12" failures="6" errors="0" skipped="0">
<properties><property name="coverage" value="5 of 5 workload templates checked"/></properties>
<testcase classname="shop" name="Deployment release-name-web in default on hybrid"><failure type="untolerated-taint" message="Deployment release-name-web stays Pending on hybrid">shop/templates/web.yaml:12: error[untolerated-taint]: Deployment release-name-web stays Pending on hybrid
x86 (2 nodes): tainted dedicated=apps:NoSchedule
graviton (2 nodes): kubernetes.io/arch is arm64, and the pod selects amd64
To run on x86, tolerate {key: dedicated, operator: Equal, value: &#34;apps&#34;, effect: NoSchedule}.</failure><system-out>verdict: unschedulable</system-out></testcase>
<testcase classname="shop" name="StatefulSet cache in default on hybrid"><failure type="untolerated-taint" message="StatefulSet cache stays Pending on hybrid">shop/charts/cache/templates/cache.yaml:15: error[untolerated-taint]: StatefulSet cache stays Pending on hybrid
x86 (2 nodes): tainted dedicated=apps:NoSchedule
graviton (2 nodes): tainted dedicated=apps:NoSchedule
To run on x86, tolerate {key: dedicated, operator: Equal, value: &#34;apps&#34;, effect: NoSchedule}.</failure><system-out>verdict: unschedulable</system-out></testcase>
<testcase classname="shop" name="Pod smoke in default on hybrid"><system-out>verdict: unschedulable
shop/templates/tests/smoke.yaml:7: warning[untolerated-taint]: Pod smoke (test hook) stays Pending on hybrid
x86 (2 nodes): tainted dedicated=apps:NoSchedule
graviton (2 nodes): tainted dedicated=apps:NoSchedule
Only `helm test` breaks.
To run on x86, tolerate {key: dedicated, operator: Equal, value: &#34;apps&#34;, effect: NoSchedule}.

shop/templates/tests/smoke.yaml:11: warning[image-unverified]: Pod smoke (test hook) is unverified on hybrid: the platforms of example.com/smoke:1 are unknown
example.com: the run is offline
Only `helm test` breaks.
Commit a lock written by arch-lint lock, or declare the platforms under images in the config.</system-out></testcase>
<testcase classname="shop" name="Job migrate-1-2-3 in default on hybrid"><failure type="untolerated-taint" message="Job migrate-1-2-3 (pre-install, pre-upgrade hook) stays Pending on hybrid, so every install and upgrade times out">shop/templates/migrate.yaml:9: error[untolerated-taint]: Job migrate-1-2-3 (pre-install, pre-upgrade hook) stays Pending on hybrid, so every install and upgrade times out
x86 (2 nodes): tainted dedicated=apps:NoSchedule
graviton (2 nodes): tainted dedicated=apps:NoSchedule
To run on x86, tolerate {key: dedicated, operator: Equal, value: &#34;apps&#34;, effect: NoSchedule}.</failure><system-out>verdict: unschedulable
shop/templates/migrate.yaml:9: warning[no-placement-knob]: Job migrate-1-2-3 (pre-install, pre-upgrade hook) cannot be fixed through values on hybrid: no value reaches its tolerations
Add these lines to the pod&#39;s spec:
{{- with .Values.tolerations }}
tolerations: {{- toYaml . | nindent 8 }}
{{- end }}

shop/templates/migrate.yaml:11: warning[partial-placement]: No value sets the nodeSelector or tolerations of Job migrate-1-2-3, though one does for 2 other pods of the chart
No fix is offered: the change would bring arch-mismatch on pi (Job migrate-1-2-3 (pre-install, pre-upgrade hook) stays Pending on pi, so every install and upgrade times out).
Give it values like web.nodeSelector and web.tolerations.</system-out></testcase>
<testcase classname="shop" name="Deployment release-name-web in default on pi"><failure type="arch-mismatch" message="Deployment release-name-web stays Pending on pi">shop/values.yaml:6: error[arch-mismatch]: Deployment release-name-web stays Pending on pi
pi (3 nodes): kubernetes.io/arch is arm64, and the pod selects amd64
Lift the pin, or let it accept arm64.</failure><system-out>verdict: unschedulable</system-out></testcase>
<testcase classname="shop" name="StatefulSet cache in default on pi"><system-out>verdict: fits</system-out></testcase>
<testcase classname="shop" name="Pod smoke in default on pi"><system-out>verdict: unverified
shop/templates/tests/smoke.yaml:11: warning[image-unverified]: Pod smoke (test hook) is unverified on pi: the platforms of example.com/smoke:1 are unknown
example.com: the run is offline
Only `helm test` breaks.
Commit a lock written by arch-lint lock, or declare the platforms under images in the config.</system-out></testcase>
<testcase classname="shop" name="Job migrate-1-2-3 in default on pi"><system-out>verdict: fits
shop/templates/migrate.yaml:11: warning[partial-placement]: No value sets the nodeSelector or tolerations of Job migrate-1-2-3, though one does for 2 other pods of the chart
No fix is offered: the change would bring arch-mismatch on pi (Job migrate-1-2-3 (pre-install, pre-upgrade hook) stays Pending on pi, so every install and upgrade times out).
Give it values like web.nodeSelector and web.tolerations.</system-out></testcase>
<testcase classname="shop" name="CronJob reports in default on hybrid"><failure type="image-platform-mismatch" message="CronJob reports fails whenever it lands on linux/arm64 in hybrid: example.com/reports:2 has no build for linux/arm64">shop/values.yaml:12: error[image-platform-mismatch]: CronJob reports fails whenever it lands on linux/arm64 in hybrid: example.com/reports:2 has no build for linux/arm64
graviton (linux/arm64): expect &#34;exec format error&#34;, or &#34;no match for platform in manifest&#34; if the image is an index
the image is published only for linux/amd64
No fix is offered: the change would bring arch-mismatch on pi (CronJob reports stays Pending on pi).
Give hybrid and pi values of their own, and check each with its own.</failure><system-out>verdict: may-fail
shop/templates/_helpers.tpl:6: warning[broken-placement-value]: Setting reports.tolerations writes tolerations twice in CronJob reports: Helm keeps only the last, and Kustomize and Flux refuse it
No fix is offered: the change would bring ignored-value on hybrid (reports.tolerations has no effect on the tolerations of CronJob reports: the template writes tolerations again, and the last one wins).
Print tolerations once in the pod&#39;s spec, with the whole value below it: toYaml, then nindent.</system-out></testcase>
<testcase classname="shop" name="CronJob reports in default on pi"><failure type="image-platform-mismatch" message="CronJob reports cannot start on pi: example.com/reports:2 has no build for linux/arm64">shop/values.yaml:12: error[image-platform-mismatch]: CronJob reports cannot start on pi: example.com/reports:2 has no build for linux/arm64
pi (linux/arm64): expect &#34;exec format error&#34;, or &#34;no match for platform in manifest&#34; if the image is an index
the image is published only for linux/amd64
Use an image that is published for linux/arm64.</failure><system-out>verdict: cannot-start
shop/templates/_helpers.tpl:6: warning[broken-placement-value]: Setting reports.tolerations writes tolerations twice in CronJob reports: Helm keeps only the last, and Kustomize and Flux refuse it
No fix is offered: the change would bring ignored-value on hybrid (reports.tolerations has no effect on the tolerations of CronJob reports: the template writes tolerations again, and the last one wins).
Print tolerations once in the pod&#39;s spec, with the whole value below it: toYaml, then nindent.</system-out></testcase>
<testcase classname="shop" name="files on hybrid"><system-out>shop/values.yaml:16: warning[arch-table-gap]: checksums has no entry for arm64, which hybrid runs
graviton: linux/arm64
Add an entry for arm64, or keep what reads the table off those nodes.</system-out></testcase>
<testcase classname="shop" name="files on pi"><system-out>shop/values.yaml:16: warning[arch-table-gap]: checksums has no entry for arm64, which pi runs
pi: linux/arm64
Add an entry for arm64, or keep what reads the table off those nodes.</system-out></testcase>
</testsuite>
</testsuites>
