apiVersion: refit/v1
kind: Overlay
workloads:
  - name: pebble-controller
    tolerations:
      - {key: dedicated, operator: Exists}
    replicas: 3
    containers:
      - name: driver
        image: {tag: v1.0.1}
        env:
          - {name: ZONE, value: a}
  - name: pebble-node
    containers:
      - name: driver
        image: {tag: v1.0.1}
objects:
  - kind: Deployment
    name: pebble-controller
    patch:
      spec:
        template:
          spec:
            $setElementOrder/containers:
              - {name: driver}
              - {name: provisioner}
namespaces:
  pebble-system: storage
