# Swap the vendor's selector, which wants an empty label, for an affinity that takes any value.
apiVersion: refit/v1
kind: Overlay
source: ../../driver-v1.yaml
workloads:
  - name: pebble-controller
    remove: [nodeSelector.node-role.kubernetes.io/control-plane]
    tolerations:
      - {key: CriticalAddonsOnly, operator: Exists}
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
            - matchExpressions:
                - {key: node-role.kubernetes.io/control-plane, operator: Exists}
