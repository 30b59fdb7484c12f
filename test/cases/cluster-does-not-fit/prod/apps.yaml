apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: agent, namespace: argocd}
spec:
  destination: {namespace: apps, server: 'https://kubernetes.default.svc'}
  source: {repoURL: 'https://git.example.com/team/ops', path: apps/agent}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop, namespace: argocd}
spec:
  destination: {namespace: apps, server: 'https://kubernetes.default.svc'}
  source: {repoURL: 'https://git.example.com/team/ops', path: apps/shop}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: search, namespace: argocd}
spec:
  destination: {namespace: apps, server: 'https://kubernetes.default.svc'}
  source: {repoURL: 'https://git.example.com/team/ops', path: apps/search}
