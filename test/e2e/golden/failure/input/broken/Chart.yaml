apiVersion: v2
name: broken
version: 1.0.0
