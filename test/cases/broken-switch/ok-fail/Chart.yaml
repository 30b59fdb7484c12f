apiVersion: v2
name: ok-fail
version: 1.0.0
