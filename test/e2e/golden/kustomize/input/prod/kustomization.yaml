namespace: prod
namePrefix: prod-
resources:
  - ../base
images:
  - name: example.com/api
    newTag: '2'
patches:
  - path: pin.yaml
  - target: { kind: Pod, name: archive }
    patch: |
      - op: add
        path: /spec/tolerations
        value: [{ key: cold, operator: Exist }]
