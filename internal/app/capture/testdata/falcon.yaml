apiVersion: refit/v1
kind: Overlay
workloads:
  - name: falcon-operator-controller-manager
    nodeSelector:
      pool: infra
    tolerations:
      - {key: dedicated, operator: Equal, value: infra, effect: NoSchedule}
    containers:
      - name: manager
        resources:
          requests: {cpu: 500m, memory: 256Mi}
