# Sound objects of the kinds that charts ship.
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: default, labels: {app: web}, annotations: {example.com/note: a}, finalizers: [example.com/keep]}
  spec:
    replicas: 2
    minReadySeconds: 5
    progressDeadlineSeconds: 600
    revisionHistoryLimit: 3
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
    selector: &selector {matchLabels: {app: web}}
    template: &template
      metadata: {labels: {app: web}, annotations: {example.com/sum: a}}
      spec: {containers: [{name: web, image: 'example.com/app:1'}]}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db}
  spec:
    replicas: 1
    serviceName: db
    minReadySeconds: 5
    podManagementPolicy: Parallel
    ordinals: {start: 1}
    updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
    persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
    selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}
    template: *template
    volumeClaimTemplates:
      - metadata: {name: data, labels: {app: db}}
        spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 1Gi}}}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent}
  spec:
    minReadySeconds: 5
    revisionHistoryLimit: 3
    updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 10%, maxSurge: 0}}
    selector: *selector
    template: *template
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web}, spec: {replicas: 1, selector: *selector, template: *template}}
- {apiVersion: v1, kind: ReplicationController, metadata: {name: web}, spec: {replicas: 1, selector: {app: web}, template: *template}}
- apiVersion: v1
  kind: Pod
  metadata: {name: smoke}
  spec: {restartPolicy: Never, activeDeadlineSeconds: 60, containers: [{name: web, image: 'example.com/app:1'}]}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: migrate}
  spec:
    backoffLimit: 3
    parallelism: 1
    completions: 2
    completionMode: Indexed
    activeDeadlineSeconds: 600
    ttlSecondsAfterFinished: 60
    podFailurePolicy:
      rules:
        - {action: FailJob, onExitCodes: {containerName: web, operator: In, values: [1]}}
        - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: 'True'}]}
    template: &once
      spec: {restartPolicy: Never, containers: [{name: web, image: 'example.com/app:1'}]}
- apiVersion: batch/v1
  kind: CronJob
  metadata: {name: sweep}
  spec:
    schedule: '*/5 1-3 * jan,feb MON'
    timeZone: Europe/Paris
    concurrencyPolicy: Forbid
    startingDeadlineSeconds: 60
    successfulJobsHistoryLimit: 1
    failedJobsHistoryLimit: 1
    jobTemplate: {metadata: {labels: {app: sweep}}, spec: {backoffLimit: 1, template: *once}}
- apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec:
    type: ClusterIP
    selector: {app: web}
    sessionAffinity: ClientIP
    sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
    internalTrafficPolicy: Cluster
    trafficDistribution: PreferClose
    ipFamilyPolicy: SingleStack
    ipFamilies: [IPv4]
    ports:
      - {name: http, port: 80, targetPort: http, protocol: TCP, appProtocol: http}
      - {name: metrics, port: 9090, targetPort: 9091}
- {apiVersion: v1, kind: Service, metadata: {name: peers}, spec: {clusterIP: None, publishNotReadyAddresses: true, ports: [{port: 80}]}}
- apiVersion: v1
  kind: Service
  metadata: {name: edge}
  spec:
    type: LoadBalancer
    externalTrafficPolicy: Local
    healthCheckNodePort: 31090
    allocateLoadBalancerNodePorts: true
    loadBalancerClass: example.com/edge
    loadBalancerIP: 192.0.2.1
    loadBalancerSourceRanges: [192.0.2.0/24]
    externalIPs: [192.0.2.2]
    ports: [{name: https, port: 443, nodePort: 31443}]
- {apiVersion: v1, kind: Service, metadata: {name: db}, spec: {type: ExternalName, externalName: db.example.com}}
- apiVersion: v1
  kind: Endpoints
  metadata: {name: db}
  subsets: [{addresses: [{ip: 192.0.2.3, hostname: db}], ports: [{name: sql, port: 5432, protocol: TCP}]}]
- apiVersion: discovery.k8s.io/v1
  kind: EndpointSlice
  metadata: {name: db}
  addressType: IPv4
  endpoints: [{addresses: [192.0.2.3]}]
  ports: [{name: sql, port: 5432, protocol: TCP}]
- {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, immutable: true, data: {app.conf: a}, binaryData: {logo: YQ==}}
- {apiVersion: v1, kind: Secret, metadata: {name: login}, type: Opaque, data: {user: YQ==}, stringData: {word: b}}
- {apiVersion: v1, kind: Secret, metadata: {name: tls}, type: kubernetes.io/tls, data: {tls.crt: YQ==, tls.key: YQ==}}
- {apiVersion: v1, kind: Secret, metadata: {name: pull}, type: kubernetes.io/dockerconfigjson, data: {.dockerconfigjson: e30=}}
- {apiVersion: v1, kind: Secret, metadata: {name: basic}, type: kubernetes.io/basic-auth, stringData: {username: a}}
- {apiVersion: v1, kind: Secret, metadata: {name: ssh}, type: kubernetes.io/ssh-auth, stringData: {ssh-privatekey: a}}
- apiVersion: v1
  kind: Secret
  metadata: {name: token, annotations: {kubernetes.io/service-account.name: web}}
  type: kubernetes.io/service-account-token
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: web}, automountServiceAccountToken: true, imagePullSecrets: [{name: pull}], secrets: [{name: token}]}
- {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: baseline}}}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data}
  spec:
    accessModes: [ReadWriteOnce, ReadOnlyMany]
    volumeMode: Filesystem
    storageClassName: fast
    selector: *selector
    dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
    resources: {requests: {storage: 1Gi}}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: disk}
  spec:
    accessModes: [ReadWriteOnce]
    capacity: {storage: 1Gi}
    persistentVolumeReclaimPolicy: Retain
    storageClassName: local
    local: {path: /mnt/disk}
    nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: Exists}]}]}}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: share}
  spec: {accessModes: [ReadWriteMany], capacity: {storage: 1Gi}, csi: {driver: files.example.com, volumeHandle: a}}
- apiVersion: v1
  kind: ResourceQuota
  metadata: {name: team}
  spec: {hard: {pods: '10', requests.cpu: '4'}, scopes: [NotTerminating]}
- apiVersion: v1
  kind: LimitRange
  metadata: {name: team}
  spec: {limits: [{type: Container, min: {cpu: 10m}, defaultRequest: {cpu: 100m}, default: {cpu: '1'}, max: {cpu: '2'}}]}
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: web}
  spec:
    ingressClassName: nginx
    tls: [{hosts: [shop.example.com], secretName: tls}]
    rules:
      - host: '*.example.com'
        http:
          paths:
            - {path: /api, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
            - {path: /, pathType: ImplementationSpecific, backend: {service: {name: web, port: {name: http}}}}
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: rest}
  spec: {defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: assets}}}
- apiVersion: networking.k8s.io/v1
  kind: IngressClass
  metadata: {name: nginx}
  spec: {controller: example.com/nginx, parameters: {apiGroup: example.com, kind: Settings, name: a, scope: Cluster}}
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: {name: web}
  spec:
    podSelector: *selector
    policyTypes: [Ingress, Egress]
    ingress: [{from: [{podSelector: *selector, namespaceSelector: {}}], ports: [{port: http, protocol: TCP}]}]
    egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}], ports: [{port: 8000, endPort: 9000}]}]
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: web}
  spec: {minAvailable: 1, selector: *selector, unhealthyPodEvictionPolicy: AlwaysAllow}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: db}, spec: {maxUnavailable: 25%, selector: *selector}}
- apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  metadata: {name: old}
  spec: {scaleTargetRef: &scaled {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 2, maxReplicas: 5, targetCPUUtilizationPercentage: 80}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec:
    scaleTargetRef: *scaled
    minReplicas: 2
    maxReplicas: 5
    metrics:
      - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}
      - {type: Pods, pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: '10'}}}
      - {type: External, external: {metric: {name: queue, selector: *selector}, target: {type: Value, value: '10'}}}
      - {type: Object, object: {describedObject: {kind: Service, name: web}, metric: {name: hits}, target: {type: Value, value: '10'}}}
      - {type: ContainerResource, containerResource: {name: cpu, container: web, target: {type: Utilization, averageUtilization: 80}}}
    behavior:
      scaleDown: {stabilizationWindowSeconds: 300, selectPolicy: Max, policies: [{type: Percent, value: 50, periodSeconds: 60}]}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: {name: 'web:reader'}
  rules: [{apiGroups: [''], resources: [pods], resourceNames: [web], verbs: [get]}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: reader}
  rules: [{nonResourceURLs: [/metrics], verbs: [get]}]
  aggregationRule: {clusterRoleSelectors: [*selector]}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: reader}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
  subjects: [{kind: ServiceAccount, name: web}, {apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'team:blue'}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: reader}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}
  subjects: [{kind: ServiceAccount, name: web, namespace: default}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: guard}
  webhooks:
    - name: guard.example.com
      admissionReviewVersions: [v1]
      sideEffects: None
      failurePolicy: Ignore
      matchPolicy: Equivalent
      timeoutSeconds: 10
      namespaceSelector: *selector
      clientConfig: {caBundle: YQ==, service: {name: guard, namespace: default, path: /check, port: 443}}
      rules: [&things {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [things], scope: Namespaced}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingWebhookConfiguration
  metadata: {name: inject}
  webhooks:
    - name: inject.example.com
      admissionReviewVersions: [v1]
      sideEffects: NoneOnDryRun
      reinvocationPolicy: IfNeeded
      timeoutSeconds: 10
      clientConfig: {url: 'https://inject.example.com/pods'}
      matchConditions: [{name: always, expression: 'true'}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: guard}
  spec:
    failurePolicy: Fail
    matchConstraints: {resourceRules: [*things]}
    validations: [{expression: 'true', message: Never.}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: guard}
  spec: {policyName: guard, validationActions: [Deny]}
- apiVersion: apiregistration.k8s.io/v1
  kind: APIService
  metadata: {name: v1.metrics.example.com}
  spec:
    group: metrics.example.com
    version: v1
    groupPriorityMinimum: 100
    versionPriority: 100
    insecureSkipTLSVerify: true
    service: {name: metrics, namespace: default, port: 443}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000, preemptionPolicy: Never, description: First.}
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: fast}
  provisioner: disk.example.com
  parameters: {tier: ssd}
  reclaimPolicy: Retain
  volumeBindingMode: WaitForFirstConsumer
  allowVolumeExpansion: true
  allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a]}]}]
- apiVersion: storage.k8s.io/v1
  kind: CSIDriver
  metadata: {name: disk.example.com}
  spec: {attachRequired: false, fsGroupPolicy: File, volumeLifecycleModes: [Persistent], tokenRequests: [{audience: vault}]}
- {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: gvisor}, handler: runsc, scheduling: {nodeSelector: {sandbox: 'true'}}}
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: leader}, spec: {holderIdentity: a, leaseDurationSeconds: 15}}
- {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu.example.com}, spec: {selectors: [{cel: {expression: 'true'}}]}}
- apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: FlowSchema
  metadata: {name: operator}
  spec:
    matchingPrecedence: 1000
    priorityLevelConfiguration: {name: workload-high}
    rules:
      - subjects: [{kind: ServiceAccount, serviceAccount: {name: web, namespace: default}}]
        nonResourceRules: [{verbs: [get], nonResourceURLs: [/healthz]}]
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: topics.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Topic, plural: topics, singular: topic, shortNames: [tp]}
    versions:
      - name: v1
        served: true
        storage: true
        subresources: {status: {}}
        additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .spec.size}]
        schema:
          openAPIV3Schema:
            type: object
            properties:
              spec: {type: object, required: [size], properties: {size: {type: integer}, tags: {type: array, items: {type: string}}}}
- apiVersion: example.com/v1
  kind: Queue
  metadata: {name: orders, labels: {app: web}}
  spec:
    depth: 3
    mode: fifo
    timeout: 30s
    size: 1Gi
    owner: blue
    ratio: 0.5
    tags: [a, b]
    routes: [{name: a, port: 80}]
    limits: {a: 1}
    extra: {anything: [goes]}
    target: {url: 'https://example.com'}
    since: '2024-01-02T03:04:05Z'
