# A made-up operator, as a generator writes one: sorted keys, lists without indentation, no scheduling fields.
apiVersion: v1
kind: Namespace
metadata:
  name: lantern-system
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: beacons.lantern.example.com
spec:
  group: lantern.example.com
  names:
    kind: Beacon
    plural: beacons
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: A Beacon probes an address from each chosen node, and reports
          how long the answer took.
        properties:
          spec:
            properties:
              nodeSelector:
                additionalProperties:
                  type: string
                type: object
              tolerations:
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
            type: object
        type: object
    served: true
    storage: true
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: lantern-operator
  namespace: lantern-system
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: lantern-operator
  namespace: lantern-system
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: lantern
  template:
    metadata:
      labels:
        app.kubernetes.io/name: lantern
    spec:
      containers:
      - args:
        - --watch-all
        image: registry.example.com/lantern/operator:1.0.0
        name: operator
        resources:
          limits:
            cpu: 200m
            memory: 96Mi
          requests:
            cpu: 20m
            memory: 48Mi
      serviceAccountName: lantern-operator
