apiVersion: refit/v1
kind: Overlay
add: priority-class.yaml
workloads:
  - name: "*"
    kind: "*"
    defaults: {priorityClassName: addons}
    containers:
      - name: "*"
        defaults:
          resources: {requests: {cpu: 50m, memory: 64Mi}}
  - {name: "*", kind: "*", daemonSets: false, nodeSelector: {pool: infra}}
  - {name: another-releases-controller, replicas: 2}
profiles:
  airgap:
    workloads:
      - name: "*"
        kind: "*"
        imageMirrors: {"*": mirror.example.com}
