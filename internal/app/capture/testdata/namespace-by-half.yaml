apiVersion: refit/v1
kind: Overlay
objects:
  - kind: ServiceAccount
    name: pebble
    patch:
      metadata:
        namespace: storage
