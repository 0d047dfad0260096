apiVersion: refit/v1
kind: Overlay
workloads:
  - name: pebble-controller
    replicas: 3
    containers:
      - name: provisioner
        remove: [args.--leader-election]
        image: {tag: v5.2.0}
        args: [--v=5]
      - name: driver
        remove: [resources.limits.memory]
        resources:
          requests: {cpu: 75m}
        env:
          - {name: LOG_LEVEL, value: debug}
  - name: pebble-node
    containers:
      - name: registrar
        image: {repository: example.com/registrar}
