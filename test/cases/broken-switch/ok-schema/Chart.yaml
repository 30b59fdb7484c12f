apiVersion: v2
name: ok-schema
version: 1.0.0
