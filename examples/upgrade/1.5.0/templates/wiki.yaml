apiVersion: apps/v1
kind: Deployment
metadata:
  name: wiki
spec:
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: wiki
  template:
    metadata:
      labels:
        app.kubernetes.io/name: wiki
    spec:
      containers:
        - name: wiki
          image: {{ .Values.image }}
          volumeMounts:
            - {name: pages, mountPath: /pages}
      volumes:
        - name: pages
          persistentVolumeClaim:
            claimName: wiki-pages
      tolerations: {{- toYaml .Values.server.tolerations | nindent 8 }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: wiki-pages
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
