# The definition of the custom resource among the sound objects.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Queue, plural: queues}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [depth, mode, owner]
              properties:
                depth: {type: integer, minimum: 0, exclusiveMinimum: true, maximum: 100}
                mode: {type: string, enum: [fifo, lifo], default: fifo}
                timeout: {type: string, format: duration, pattern: '^(?i)[[:digit:]]+(s|m)\z'}
                size: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
                owner: {type: string, nullable: true, minLength: 2, maxLength: 20}
                ratio: {type: number}
                tags: {type: array, minItems: 1, items: {type: string}, x-kubernetes-list-type: set}
                routes:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items: {type: object, required: [name], properties: {name: {type: string}, port: {type: integer, format: int32}}}
                limits: {type: object, additionalProperties: {type: integer}}
                extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
                target:
                  type: object
                  properties: {url: {type: string}, service: {type: string}}
                  oneOf: [{required: [url]}, {required: [service]}]
                since: {type: string, format: date-time}
