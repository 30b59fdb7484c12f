apiVersion: v2
name: ok-lookup
version: 1.0.0
