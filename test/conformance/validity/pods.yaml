# Sound pod specs. Between them they hold the fields that charts set.
- containers:
    - name: web
      image: example.com/app:1
      imagePullPolicy: IfNotPresent
      command: [serve]
      args: [--quiet]
      workingDir: /srv
      terminationMessagePolicy: FallbackToLogsOnError
      ports:
        - {name: http, containerPort: 80, protocol: TCP}
        - {name: dns, containerPort: 53, protocol: UDP, hostPort: 5353}
      resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {memory: 1Gi}}
      resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
  initContainers:
    - {name: setup, image: 'example.com/app:1'}
- containers:
    - name: web
      image: example.com/app:1
      env:
        - {name: MODE, value: fast}
        - {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
        - {name: APP, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
        - {name: CPUS, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
        - {name: WORD, valueFrom: {secretKeyRef: {name: login, key: word, optional: true}}}
        - {name: LEVEL, valueFrom: {configMapKeyRef: {name: settings, key: level}}}
      envFrom:
        - {prefix: APP_, configMapRef: {name: settings}}
        - {secretRef: {name: login}}
- containers:
    - name: web
      image: example.com/app:1
      livenessProbe:
        httpGet: {path: /live, port: http, scheme: HTTP, httpHeaders: [{name: Accept, value: text/plain}]}
        initialDelaySeconds: 5
        periodSeconds: 10
        timeoutSeconds: 1
        failureThreshold: 3
        successThreshold: 1
        terminationGracePeriodSeconds: 5
      readinessProbe: {tcpSocket: {port: 80}, successThreshold: 2}
      startupProbe: {exec: {command: [check]}}
      lifecycle: {preStop: {sleep: {seconds: 5}}, postStart: {exec: {command: [warm]}}}
  initContainers:
    - {name: proxy, image: 'example.com/app:1', restartPolicy: Always, readinessProbe: {grpc: {port: 9000}}}
  terminationGracePeriodSeconds: 30
- containers:
    - name: web
      image: example.com/app:1
      securityContext:
        runAsUser: 1000
        runAsGroup: 1000
        privileged: false
        allowPrivilegeEscalation: false
        procMount: Default
        capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}
        seccompProfile: {type: Localhost, localhostProfile: profiles/web.json}
        appArmorProfile: {type: Localhost, localhostProfile: web}
  securityContext:
    runAsUser: 1000
    runAsGroup: 1000
    fsGroup: 1000
    fsGroupChangePolicy: OnRootMismatch
    supplementalGroups: [2000]
    seLinuxOptions: {level: 's0:c1'}
    seccompProfile: {type: RuntimeDefault}
    appArmorProfile: {type: RuntimeDefault}
    sysctls: [{name: net.ipv4.tcp_syncookies, value: '1'}]
  shareProcessNamespace: true
  hostPID: false
  hostNetwork: false
  os: {name: linux}
- containers:
    - name: web
      image: example.com/app:1
      securityContext: {privileged: true}
      volumeMounts:
        - {name: host, mountPath: /host, mountPropagation: Bidirectional}
        - {name: scratch, mountPath: /tmp, subPath: web, readOnly: true}
        - {name: scratch, mountPath: /logs, subPathExpr: $(POD)}
      volumeDevices: [{name: disk, devicePath: /dev/xvda}]
  volumes:
    - {name: host, hostPath: {path: /var/log, type: Directory}}
    - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
    - {name: disk, persistentVolumeClaim: {claimName: disk}}
- containers: [{name: web, image: 'example.com/app:1'}]
  volumes:
    - {name: settings, configMap: {name: settings, defaultMode: 420, items: [{key: a, path: a.conf, mode: 256}]}}
    - {name: login, secret: {secretName: login, defaultMode: 256}}
    - {name: share, nfs: {server: files.example.com, path: /export}}
    - {name: vault, csi: {driver: secrets.example.com, volumeAttributes: {class: a}, nodePublishSecretRef: {name: login}}}
- containers: [{name: web, image: 'example.com/app:1'}]
  serviceAccountName: web
  volumes:
    - name: about
      downwardAPI:
        defaultMode: 420
        items:
          - {path: labels, fieldRef: {fieldPath: metadata.labels}, mode: 256}
          - {path: memory, resourceFieldRef: {containerName: web, resource: limits.memory, divisor: 1Mi}}
    - name: all
      projected:
        defaultMode: 420
        sources:
          - serviceAccountToken: {path: token, audience: vault, expirationSeconds: 3600}
          - configMap: {name: settings, items: [{key: a, path: a.conf}]}
          - secret: {name: login}
    - name: cache
      ephemeral:
        volumeClaimTemplate:
          metadata: {labels: {app: web}}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
- containers: [{name: web, image: 'example.com/app:1'}]
  serviceAccountName: web
  automountServiceAccountToken: false
  imagePullSecrets: [{name: pull}]
  restartPolicy: Always
  hostname: web
  subdomain: peers
  hostAliases: [{ip: 10.0.0.1, hostnames: [db.example.com]}]
  dnsPolicy: None
  dnsConfig: {nameservers: [10.0.0.10], searches: [example.com], options: [{name: ndots, value: '2'}]}
  readinessGates: [{conditionType: example.com/ready}]
  schedulingGates: [{name: example.com/quota}]
  schedulerName: default-scheduler
- containers: [{name: web, image: 'example.com/app:1'}]
  nodeSelector: {disk: ssd}
  tolerations: [{key: team, operator: Equal, value: blue, effect: NoExecute, tolerationSeconds: 60}]
  topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: web}}}
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 1, preference: {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}}
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - {topologyKey: zone, labelSelector: {matchExpressions: [{key: app, operator: In, values: [db]}]}}
