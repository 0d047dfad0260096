apiVersion: apps/v1
kind: Deployment
metadata: {name: pebble, namespace: pebble}
spec:
  selector:
    matchLabels: {app: pebble}
  template:
    metadata:
      labels: {app: pebble}
    spec:
      serviceAccountName: pebble
      hostPID: true
      containers:
        - name: operator
          image: registry.example.com/pebble/operator:v1.5.0
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: pebble}
rules:
  - {apiGroups: [""], resources: [pods, nodes, secrets], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: pebble}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: pebble}
subjects:
  - {kind: ServiceAccount, name: pebble, namespace: pebble}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: pebble}
provisioner: pebble.example.com
volumeBindingMode: WaitForFirstConsumer
