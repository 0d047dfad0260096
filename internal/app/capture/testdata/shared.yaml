apiVersion: refit/v1
kind: Overlay
workloads:
  - name: "*"
    nodeSelector:
      pool: infra
    imageMirrors:
      registry.example.com: mirror.example.com/vendor
    containers:
      - name: "*"
        imagePullPolicy: Always
  - name: pebble-node
    allow: [daemonset-narrowed]
