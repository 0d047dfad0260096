apiVersion: refit/v1
kind: Overlay
workloads:
  - name: testing-listener-operator-node-daemonset
    tolerations:
      - {key: dedicated, operator: Equal, value: infra, effect: NoSchedule}
    containers:
      - name: listener-operator
        resources:
          limits: {memory: 256Mi}
  - name: testing-listener-operator-deployment
    nodeSelector:
      pool: infra
    containers:
      - name: listener-operator
        resources:
          limits: {memory: 512Mi}
