apiVersion: v2
name: behind-required
version: 1.0.0
