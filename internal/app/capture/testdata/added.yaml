# Left over from refit capture:
#   ConfigMap/pebble-system/extra: the fork adds it, which an overlay cannot; save it in a file of its own, and apply that too
apiVersion: refit/v1
kind: Overlay
