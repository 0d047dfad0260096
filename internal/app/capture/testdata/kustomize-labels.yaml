apiVersion: refit/v1
kind: Overlay
workloads:
  - name: "*"
    labels:
      team: storage
objects:
  - kind: [Namespace, CSIDriver, ServiceAccount, ClusterRoleBinding, ConfigMap]
    name: "*"
    patch:
      metadata:
        labels:
          team: storage
