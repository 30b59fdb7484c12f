apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: kubernetes.io/hostname
          labelSelector: { matchLabels: { app: leader } }
  containers:
    - name: app
      image: example.com/app:1
