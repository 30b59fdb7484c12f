<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="arch-lint" tests="21" failures="12" errors="0" skipped="0">
<testsuite name="capacity.yaml" tests="5" failures="3" errors="0" skipped="0">
<testcase classname="capacity.yaml" name="Pod huge in default on small"><failure type="insufficient-resources" message="Pod huge stays Pending on small">capacity.yaml:9: error[insufficient-resources]: Pod huge stays Pending on small
x86 (2 nodes): a node has 8Gi memory, and the pod requests 64Gi
arm (1 node): a node has 4Gi memory, and the pod requests 64Gi
batch (0 to 4 nodes): tainted batch=true:NoSchedule
No request stands beside this limit, so the limit is the request.
Request at most 8Gi memory for the whole pod, or add a pool with larger nodes.</failure><system-out>verdict: unschedulable</system-out></testcase>
<testcase classname="capacity.yaml" name="Deployment one-per-node in default on small"><failure type="replicas-do-not-fit" message="Deployment one-per-node has room for 3 of its 5 pods on small, and the rest stay Pending">capacity.yaml:23: error[replicas-do-not-fit]: Deployment one-per-node has room for 3 of its 5 pods on small, and the rest stay Pending
x86 (2 nodes): takes the pod
arm (1 node): takes the pod
batch (0 to 4 nodes): tainted batch=true:NoSchedule
There is no place for more: anti-affinity allows one pod for each kubernetes.io/hostname.
Make the anti-affinity a preference, add nodes, or run at most 3 pods.</failure><system-out>verdict: unschedulable</system-out></testcase>
<testcase classname="capacity.yaml" name="Deployment ingress in default on small"><system-out>verdict: fits
capacity.yaml:30: warning[rollout-deadlock]: Deployment ingress installs on small, but an update never places its first new pod
There is no place for one more pod: host port 80/TCP allows one pod on each node.
maxUnavailable is 25% of 3 pods, which rounds down to 0.
Set rollingUpdate.maxUnavailable: 1, or type: Recreate, in its strategy.</system-out></testcase>
<testcase classname="capacity.yaml" name="Pod left in default on small"><system-out>verdict: fits</system-out></testcase>
<testcase classname="capacity.yaml" name="Pod right in default on small"><failure type="release-does-not-fit" message="Pod right and Pod left fit on small one by one, but not together">capacity.yaml:51: error[release-does-not-fit]: Pod right and Pod left fit on small one by one, but not together
They can run only on arm (1 node).
2 pods would each take at least 1500m cpu of one node, and the nodes have room for 1 of that size.
Lower the requests or the replicas, or add nodes.</failure><system-out>verdict: fits</system-out></testcase>
</testsuite>
<testsuite name="fields.yaml" tests="4" failures="4" errors="0" skipped="0">
<testcase classname="fields.yaml" name="Pod typos in default on small"><failure type="invalid-field" message="Pod typos is refused on small: toleration is not a field of Kubernetes">fields.yaml:5: error[invalid-field]: Pod typos is refused on small: toleration is not a field of Kubernetes
Helm 4, Flux and kubectl refuse an unknown field. Helm 3 lets it through, and the field is dropped.
Did you mean tolerations?

fields.yaml:9: error[invalid-field]: Pod typos is refused on small: containers[0].nodeSelector belongs in the pod&#39;s spec
Helm 4, Flux and kubectl refuse an unknown field. Helm 3 lets it through, and the field is dropped.
Move it to the pod&#39;s spec.

fields.yaml:11: error[invalid-field]: Pod typos is refused on small: containers[0].resources.requests.cpu is 2, above its limit of 1
Lower the request, or raise the limit.

fields.yaml:12: error[invalid-field]: Pod typos cannot start on small: containers[0].resources.limits.memory is 3500m, and m means thousandths of a byte
Write 3500Mi.</failure><system-out>verdict: rejected</system-out></testcase>
<testcase classname="fields.yaml" name="Pod important in default on small"><failure type="missing-class" message="Pod important gets no pod on small: PriorityClass hihg does not exist">fields.yaml:18: error[missing-class]: Pod important gets no pod on small: PriorityClass hihg does not exist
the cluster has high
Name another or create it in the chart. If the cluster does have it, add it to the profile&#39;s priorityClasses.</failure><system-out>verdict: rejected</system-out></testcase>
<testcase classname="fields.yaml" name="PersistentVolumeClaim data in default on small"><failure type="missing-class" message="PersistentVolumeClaim data stays Pending on small: it names no StorageClass, and there is no default">fields.yaml:24: error[missing-class]: PersistentVolumeClaim data stays Pending on small: it names no StorageClass, and there is no default
the cluster has fast
Set storageClassName, or give the cluster a default class.</failure></testcase>
<testcase classname="fields.yaml" name="PodDisruptionBudget budget in default on small"><failure type="removed-api" message="PodDisruptionBudget budget is refused on small: it runs Kubernetes 1.33, and policy/v1beta1 lost this kind in 1.25">fields.yaml:28: error[removed-api]: PodDisruptionBudget budget is refused on small: it runs Kubernetes 1.33, and policy/v1beta1 lost this kind in 1.25
Use policy/v1, and mind that some fields differ there.</failure></testcase>
</testsuite>
<testsuite name="operators.yaml" tests="4" failures="2" errors="0" skipped="0">
<testcase classname="operators.yaml" name="Prometheus metrics in default on small"><failure type="image-platform-mismatch" message="Prometheus metrics fails whenever it lands on linux/arm64 in small: example.com/x86:1 has no build for linux/arm64">operators.yaml:5: error[image-platform-mismatch]: Prometheus metrics fails whenever it lands on linux/arm64 in small: example.com/x86:1 has no build for linux/arm64
arm (linux/arm64): expect &#34;exec format error&#34;, or &#34;no match for platform in manifest&#34; if the image is an index
the image is published only for linux/amd64
Use an image that is published for linux/arm64, or keep the pod off those nodes with the nodeSelector kubernetes.io/arch: amd64.</failure><system-out>verdict: may-fail</system-out></testcase>
<testcase classname="operators.yaml" name="Cluster db in default on small"><failure type="selector-mismatch" message="Cluster db stays Pending on small">operators.yaml:14: error[selector-mismatch]: Cluster db stays Pending on small
x86 (2 nodes): pool is x86, and the pod selects databases
arm (1 node): pool is arm, and the pod selects databases
batch (0 to 4 nodes): pool is batch, and the pod selects databases
Correct or remove the selector. If the nodes do have such a label, add it to the profile.</failure><system-out>verdict: unschedulable</system-out></testcase>
<testcase classname="operators.yaml" name="Rollout canary in default on small"><system-out>verdict: may-fail
operators.yaml:24: warning[image-arm32-only]: Rollout canary may not start on the arm64 nodes of small: for ARM, example.com/armv7:1 has only a 32-bit build (linux/arm/v7)
arm (linux/arm64): pulls the 32-bit build, which dies with &#34;exec format error&#34; on a CPU that runs only 64-bit code
Use an image that is published for linux/arm64, or keep the pod off those nodes with the nodeSelector kubernetes.io/arch: amd64.</system-out></testcase>
<testcase classname="operators.yaml" name="Pod operator in default on small"><system-out>verdict: fits
operators.yaml:33: warning[arch-specific-download]: Pod operator downloads https://example.com/tool-linux-amd64.tgz, which cannot run on the arm64 nodes that it can reach on small
arm: linux/arm64
container tools fetches it
Build the address from `uname -m`, or put the tool in the image.

operators.yaml:37: warning[spawned-pod-mismatch]: Pod operator creates a container from --worker-image, which can fail to start on small: example.com/x86:1 has no linux/arm64 build
arm: linux/arm64
the operator&#39;s own selector does not place this pod, and nothing in the release says what does
Use an image that is published for these nodes. If the operator keeps the pod off them, say so under spawnedPods in the config.</system-out></testcase>
</testsuite>
<testsuite name="placement.yaml" tests="8" failures="3" errors="0" skipped="0">
<testcase classname="placement.yaml" name="Pod misspelt in default on small"><failure type="arch-mismatch" message="Pod misspelt stays Pending on small">placement.yaml:6: error[arch-mismatch]: Pod misspelt stays Pending on small
x86 (2 nodes): kubernetes.io/arch is amd64, and the pod selects aarch64
arm (1 node): kubernetes.io/arch is arm64, and the pod selects aarch64
batch (0 to 4 nodes): kubernetes.io/arch is amd64, and the pod selects aarch64
Lift the pin, or let it accept amd64 or arm64.</failure><system-out>verdict: unschedulable
placement.yaml:6: warning[unknown-arch]: Pod misspelt names the architecture aarch64, which no node of small reports
Write arm64.</system-out></testcase>
<testcase classname="placement.yaml" name="Pod old-label in default on small"><system-out>verdict: fits
placement.yaml:14: notice[deprecated-label]: Pod old-label relies on beta.kubernetes.io/arch, a deprecated label that small may drop
Use kubernetes.io/arch.

placement.yaml:14: notice[needless-arch-pin]: Pod old-label is pinned off arm on small, although all its images are published for linux/arm64
Remove the pin, unless it is there for cost or speed.</system-out></testcase>
<testcase classname="placement.yaml" name="Pod near-miss in default on small"><failure type="untolerated-taint" message="Pod near-miss stays Pending on small">placement.yaml:22: error[untolerated-taint]: Pod near-miss stays Pending on small
x86 (2 nodes): pool is x86, and the pod selects batch
arm (1 node): pool is arm, and the pod selects batch
batch (0 to 4 nodes): tainted batch=true:NoSchedule
The toleration for batch has the value &#34;yes&#34;, and the taint has &#34;true&#34;.
To run on batch, tolerate {key: batch, operator: Equal, value: &#34;true&#34;, effect: NoSchedule}.</failure><system-out>verdict: unschedulable</system-out></testcase>
<testcase classname="placement.yaml" name="Job nightly in default on small"><system-out>verdict: needs-scale-up
placement.yaml:31: warning[needs-scale-up]: Job nightly waits for a new node on small, and so does the install
x86 (2 nodes): pool is x86, and the pod selects batch
arm (1 node): pool is arm, and the pod selects batch
batch (0 to 4 nodes): takes it, once it has grown
Nothing in the pod needs to change, but give the install a timeout that allows for a new node, such as helm install --wait --timeout 15m.</system-out></testcase>
<testcase classname="placement.yaml" name="DaemonSet agent in default on small"><system-out>verdict: fits
placement.yaml:44: warning[daemonset-gap]: DaemonSet agent has no pod on the pool batch of small
batch (0 to 4 nodes): tainted batch=true:NoSchedule
To cover them, tolerate {key: batch, operator: Equal, value: &#34;true&#34;, effect: NoSchedule}. Otherwise exclude them by node affinity.</system-out></testcase>
<testcase classname="placement.yaml" name="Pod spread in default on small"><failure type="topology-key-missing" message="Pod spread stays Pending on small">placement.yaml:53: error[topology-key-missing]: Pod spread stays Pending on small
x86 (2 nodes): has no topology.kubernetes.io/zone label
arm (1 node): has no topology.kubernetes.io/zone label
batch (0 to 4 nodes): tainted batch=true:NoSchedule
Set whenUnsatisfiable: ScheduleAnyway, or spread over a label that the nodes have. If the nodes do have topology.kubernetes.io/zone, add it to the profile.</failure><system-out>verdict: unschedulable</system-out></testcase>
<testcase classname="placement.yaml" name="Pod follower in default on small"><system-out>verdict: fits
placement.yaml:65: warning[pod-affinity-unmet]: Pod follower stays Pending on small until a pod that it needs runs
It looks for a pod in its own namespace, and requires app=leader.
Correct the selector, or make the affinity a preference. If that pod is installed apart, ignore this.</system-out></testcase>
<testcase classname="placement.yaml" name="Pod accepted in default on small"><system-out>verdict: unschedulable</system-out></testcase>
</testsuite>
</testsuites>
