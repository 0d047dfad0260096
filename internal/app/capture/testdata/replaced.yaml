apiVersion: refit/v1
kind: Overlay
workloads:
  - name: pebble-controller
    remove:
      - tolerations.node-role.kubernetes.io/control-plane
      - affinity.podAntiAffinity
    tolerations:
      - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoExecute}
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: topology.kubernetes.io/zone
            labelSelector:
              matchLabels:
                app: pebble-controller
  - name: pebble-node
    containers:
      - name: driver
        remove: [args]
        args: [--first, --mode=node, --node=$(NODE_NAME)]
