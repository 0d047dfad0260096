apiVersion: refit/v1
kind: Overlay
objects:
  - kind: CSIDriver
    name: pebble.csi.example.com
    patch:
      metadata:
        name: eu-pebble.csi.example.com
  - kind: ServiceAccount
    name: pebble
    patch:
      metadata:
        name: eu-pebble
  - kind: ClusterRoleBinding
    name: pebble
    patch:
      metadata:
        name: eu-pebble
      subjects:
        - {kind: ServiceAccount, name: eu-pebble, namespace: pebble-system}
  - kind: ConfigMap
    name: pebble-config
    patch:
      metadata:
        name: eu-pebble-config
  - kind: Deployment
    name: pebble-controller
    patch:
      metadata:
        name: eu-pebble-controller
      spec:
        template:
          spec:
            serviceAccountName: eu-pebble
            volumes:
              - name: config
                configMap:
                  name: eu-pebble-config
  - kind: DaemonSet
    name: pebble-node
    patch:
      metadata:
        name: eu-pebble-node
      spec:
        template:
          spec:
            serviceAccountName: eu-pebble
