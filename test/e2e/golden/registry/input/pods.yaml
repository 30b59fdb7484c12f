apiVersion: v1
kind: Pod
metadata: { name: mislabelled }
spec:
  containers:
    - name: app
      image: registry.example.com/mislabelled:1
---
apiVersion: v1
kind: Pod
metadata: { name: x86 }
spec:
  containers:
    - name: app
      image: registry.example.com/x86:1
---
apiVersion: v1
kind: Pod
metadata: { name: missing }
spec:
  containers:
    - name: app
      image: registry.example.com/missing:1
