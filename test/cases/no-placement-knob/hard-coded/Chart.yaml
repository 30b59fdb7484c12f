apiVersion: v2
name: hard-coded
version: 1.0.0
