apiVersion: refit/v1
kind: Overlay
add:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: extra
      namespace: pebble-system
