apiVersion: refit/v1
kind: Overlay
namespaces:
  pebble-system: storage
