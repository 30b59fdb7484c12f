apiVersion: example.com/v1
kind: Farm
metadata: { name: farm }
spec:
  pools:
    - name: small
      size: 2
      template:
        spec:
          containers: [{ name: app, image: example.com/x86:1, args: [--backup=example.com/x86:1] }]
---
apiVersion: example.com/v1
kind: Cache
metadata: { name: cache }
spec:
  image: example.com/x86@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  placement: { labels: { topology.kubernetes.io/zone: east } }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: agent }
spec:
  selector: { matchLabels: { app: agent } }
  template:
    metadata: { labels: { app: agent } }
    spec:
      nodeSelector: { kubernetes.io/os: linux }
      tolerations: [{ key: serverless, operator: Exists }, { key: example.com/own, operator: Exists }]
      securityContext: { sysctls: [{ name: net.ipv4.tcp_syncookies, value: '1' }] }
      volumes: [{ name: logs, hostPath: { path: /var/log } }]
      containers:
        - name: agent
          image: example.com/app:1
          ports: [{ containerPort: 9100, hostPort: 9100 }]
          securityContext: { capabilities: { add: [NET_RAW, NET_ADMIN] } }
          volumeMounts: [{ name: logs, mountPath: /logs, readOnly: true }]
---
apiVersion: v1
kind: Pod
metadata: { name: windows, namespace: tools }
spec:
  nodeSelector: { kubernetes.io/os: windows }
  containers: [{ name: app, image: docker.io/library/nginx }]
---
apiVersion: v1
kind: Pod
metadata: { name: trainer }
spec:
  nodeSelector: { example.com/cores: '8', karpenter.sh/capacity-type: spot }
  priorityClassName: high
  runtimeClassName: gvisor
  containers: [{ name: app, image: nginx:latest, resources: { limits: { nvidia.com/gpu: 1 } } }]
---
apiVersion: v1
kind: Pod
metadata: { name: function }
spec:
  nodeSelector: { example.com/serverless: 'true', kubernetes.io/arch: arm }
  tolerations: [{ key: serverless, operator: Exists }]
  containers: [{ name: app, image: example.com/app:1 }]
---
apiVersion: v1
kind: Pod
metadata: { name: refused, labels: { platform.example.com/team: a } }
spec:
  schedulerName: own
  priorityClassName: low
  runtimeClassName: kata
  nodeSelector: { beta.kubernetes.io/os: linux }
  tolerations: [{ key: CriticalAddonsOnly, operator: Exists }, { operator: Exists }]
  containers: [{ name: app, image: example.com/unlocked:1, resources: { limits: { cpu: 40, nvidia.com/gpu: 1 } } }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: apart }
spec:
  selector: { matchLabels: { app: apart } }
  template:
    metadata: { labels: { app: apart } }
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - { topologyKey: kubernetes.io/hostname, labelSelector: { matchLabels: { app: apart } } }
      nodeSelector: { kubernetes.io/arch: amd64 }
      containers: [{ name: app, image: example.com/app:1, resources: { requests: { cpu: 10m } } }]
---
apiVersion: v1
kind: Pod
metadata: { name: system, namespace: kube-system }
spec:
  containers: [{ name: app, image: example.com/app:1 }]
---
apiVersion: v1
kind: Service
metadata: { name: first }
spec: { selector: { app: agent }, ports: [{ port: 80 }], externalIPs: [192.0.2.1] }
---
apiVersion: v1
kind: Service
metadata: { name: second }
spec: { selector: { app: agent }, ports: [{ port: 80 }] }
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: { name: labeller }
webhooks:
  - name: nodes.example.com
    rules: [{ apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [nodes] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: proxy }
rules: [{ apiGroups: [''], resources: [nodes/proxy], verbs: [get] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: admin }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: disk }
provisioner: kubernetes.io/azure-disk
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: { name: wasm }
handler: wasm
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: classless }
spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: slow }
spec: { storageClassName: slow, accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: { name: acme }
spec:
  acme:
    solvers: [{ http01: { ingress: { podTemplate: { spec: { nodeSelector: { tier: '007' } } } } } }]
