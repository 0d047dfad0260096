apiVersion: refit/v1
kind: Overlay
workloads:
  - name: vsphere-csi-controller
    remove: [nodeSelector.node-role.kubernetes.io/control-plane]
    tolerations:
      - {key: dedicated, operator: Equal, value: infra, effect: NoSchedule}
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
            - matchExpressions:
                - {key: node-role.kubernetes.io/control-plane, operator: Exists}
            - matchExpressions:
                - {key: node-role.kubernetes.io/controlplane, operator: Exists}
            - matchExpressions:
                - {key: node-role.kubernetes.io/master, operator: Exists}
