apiVersion: v2
name: shallow
version: 1.0.0
