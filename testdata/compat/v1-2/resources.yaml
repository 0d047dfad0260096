# The release's custom resources: one that only the overlay's kinds explain, and one that refit knows.
apiVersion: example.com/v1
kind: Queue
metadata:
  name: orders
spec:
  common:
    tolerations:
      - {key: example.com/queues, operator: Exists}
  broker:
    count: 1
    image: registry.example.com/relay/broker:v1.4.0
  ingress:
    enabled: true
  egress:
    enabled: false
  probe:
    ping: {image: "registry.example.com/relay/ping:v1.4.0"}
    report: {image: "registry.example.com/relay/report:v1.4.0"}
  consumers:
    - name: billing
      podTemplate:
        spec:
          containers:
            - name: main
              image: registry.example.com/relay/consumer:v1.4.0
  topics:
    - {name: placed, partitions: 1}
    - {name: shipped, partitions: 1}
  regions: [north, south]
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: relay-db
spec:
  instances: 1
  storage:
    size: 1Gi
