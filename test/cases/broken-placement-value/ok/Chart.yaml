apiVersion: v2
name: ok
version: 1.0.0
