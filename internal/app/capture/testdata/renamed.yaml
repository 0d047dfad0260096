apiVersion: refit/v1
kind: Overlay
objects:
  - kind: Deployment
    name: pebble-controller
    patch:
      metadata:
        name: pebble-controller-eu
  - kind: DaemonSet
    name: pebble-node
    patch:
      metadata:
        name: agent
