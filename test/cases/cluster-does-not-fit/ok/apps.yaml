apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: ok-shop, namespace: argocd}
spec:
  destination: {namespace: apps, server: 'https://kubernetes.default.svc'}
  source: {repoURL: 'https://git.example.com/team/ops', path: apps/shop}
