# Each object here holds something that kustomize is apt to get wrong.
apiVersion: v1
kind: Namespace
metadata: {name: old}
---
apiVersion: v1
kind: List
items:
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: "a.b$(c)+[d]", namespace: old}
    rules: []
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: "aXb$(c)+[d]"}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: "system:dns"}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
    subjects:
      - {kind: ServiceAccount, name: dns, namespace: old}
      - {kind: ServiceAccount, name: dns, namespace: other}
  - apiVersion: v1
    kind: Secret
    metadata: {name: unwanted, namespace: old}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: twin
  annotations: {only: one}
data: {a/b~c: "1", gone: x}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: twin, namespace: other}
data: {a/b~c: "1"}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: dns
  namespace: old
spec:
  selector:
    matchLabels: &labels {app: dns}
  template:
    metadata:
      labels: *labels
    spec:
      nodeSelector:
      tolerations:
        - {key: vendor, operator: Exists}
      containers:
        - name: server
          image: registry.example.com/dns:1.0
          args: [--v=2, --old, --peer=registry.example.com/dns:1.0, "<&>"]
          resources: &small
            limits: {memory: 64Mi}
          env:
            - {name: A, value: first}
            - name: EMPTY
              value:
            - {name: A, value: second}
            - {name: GONE, value: x}
          ports:
            - {containerPort: 53, protocol: UDP}
            - {containerPort: 53}
        - name: helper
          image: registry.example.com/helper:1.0
          resources: *small
