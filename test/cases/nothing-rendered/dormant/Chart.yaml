apiVersion: v2
name: dormant
version: 1.0.0
