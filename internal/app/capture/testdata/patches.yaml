apiVersion: refit/v1
kind: Overlay
objects:
  - kind: Namespace
    name: pebble-system
    drop: true
  - kind: ConfigMap
    name: pebble-config
    patch:
      data:
        pool: fast
  - kind: Deployment
    name: pebble-controller
    patch:
      spec:
        template:
          spec:
            volumes:
              - name: socket
                emptyDir:
                  medium: Memory
