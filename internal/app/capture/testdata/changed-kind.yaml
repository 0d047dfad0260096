# Left over from refit capture:
#   Deployment/pebble-system/pebble-node: the fork adds it, which an overlay cannot; save it in a file of its own, and apply that too; it may replace DaemonSet/pebble-system/pebble-node, which the overlay drops
apiVersion: refit/v1
kind: Overlay
objects:
  - kind: DaemonSet
    name: pebble-node
    drop: true
