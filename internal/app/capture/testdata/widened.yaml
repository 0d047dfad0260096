apiVersion: refit/v1
kind: Overlay
workloads:
  - name: pebble-node
    allow: [platform-widened]
    remove: [nodeSelector.kubernetes.io/os]
