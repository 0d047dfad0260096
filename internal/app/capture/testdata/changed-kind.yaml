apiVersion: refit/v1
kind: Overlay
objects:
  - kind: DaemonSet
    name: pebble-node
    drop: true
add:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: pebble-node
      namespace: pebble-system
    spec:
      selector:
        matchLabels:
          app: pebble-node
      template:
        metadata:
          labels:
            app: pebble-node
        spec:
          serviceAccountName: pebble
          priorityClassName: system-node-critical
          nodeSelector:
            kubernetes.io/os: linux
          tolerations:
            - {operator: Exists}
          containers:
            - name: registrar
              image: registry.example.com/csi/registrar:v2.12.0
              args: [--csi-address=/csi/csi.sock]
              volumeMounts:
                - {name: plugin, mountPath: /csi}
            - name: driver
              image: registry.example.com/pebble/driver:v1.0.0
              args: [--mode=node, --node=$(NODE_NAME)]
              env:
                - name: NODE_NAME
                  valueFrom:
                    fieldRef:
                      fieldPath: spec.nodeName
              securityContext:
                privileged: true
              resources:
                requests: {cpu: 20m, memory: 32Mi}
              volumeMounts:
                - {name: plugin, mountPath: /csi}
          volumes:
            - name: plugin
              hostPath:
                path: /var/lib/kubelet/plugins/pebble.csi.example.com
                type: DirectoryOrCreate
