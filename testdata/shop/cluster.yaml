apiVersion: v1
kind: Node
metadata: {name: infra-a, labels: {pool: infra}}
status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}}
---
apiVersion: v1
kind: Node
metadata: {name: infra-b, labels: {pool: infra}}
status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}}
---
apiVersion: v1
kind: Node
metadata: {name: web-a, labels: {pool: web}}
status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}}
---
apiVersion: v1
kind: Pod
metadata: {name: db-0, namespace: default}
spec:
  nodeName: infra-a
  containers:
    - name: db
      image: registry.example.com/db:1.0.0
      args: [--password=hunter2]
      env: [{name: TOKEN, value: hunter2}]
      resources: {requests: {cpu: "1", memory: 6Gi}}
