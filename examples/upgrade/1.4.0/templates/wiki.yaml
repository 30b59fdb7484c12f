apiVersion: apps/v1
kind: Deployment
metadata:
  name: wiki
spec:
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app: wiki
  template:
    metadata:
      labels:
        app: wiki
    spec:
      containers:
        - name: wiki
          image: {{ .Values.image }}
          volumeMounts:
            - {name: pages, mountPath: /pages}
      volumes:
        - name: pages
          persistentVolumeClaim:
            claimName: pages
      tolerations: {{- toYaml .Values.tolerations | nindent 8 }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: pages
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
