apiVersion: v2
name: ok-list
version: 1.0.0
