apiVersion: v2
name: attic
version: 1.0.0
