apiVersion: v2
name: absent-sidecar
version: 1.0.0
