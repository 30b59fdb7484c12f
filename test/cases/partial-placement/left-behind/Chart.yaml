apiVersion: v2
name: left-behind
version: 1.0.0
