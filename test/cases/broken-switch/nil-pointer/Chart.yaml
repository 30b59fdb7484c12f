apiVersion: v2
name: nil-pointer
version: 1.0.0
