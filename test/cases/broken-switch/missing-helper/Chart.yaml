apiVersion: v2
name: missing-helper
version: 1.0.0
