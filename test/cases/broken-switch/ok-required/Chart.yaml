apiVersion: v2
name: ok-required
version: 1.0.0
