apiVersion: v2
name: demo
version: 1.1.0
