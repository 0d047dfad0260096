# Five nodes in three zones. The pool infra has 24Gi in all.
---
apiVersion: v1
kind: Node
metadata:
  name: a1
  labels: {kubernetes.io/hostname: a1, topology.kubernetes.io/zone: a, pool: infra}
status:
  allocatable: {cpu: "4", memory: 8Gi, ephemeral-storage: 100Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata:
  name: b1
  labels: {kubernetes.io/hostname: b1, topology.kubernetes.io/zone: b, pool: infra}
status:
  allocatable: {cpu: "4", memory: 8Gi, ephemeral-storage: 100Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata:
  name: c1
  labels: {kubernetes.io/hostname: c1, topology.kubernetes.io/zone: c, pool: infra}
status:
  allocatable: {cpu: "4", memory: 8Gi, ephemeral-storage: 100Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata:
  name: a2
  labels: {kubernetes.io/hostname: a2, topology.kubernetes.io/zone: a, pool: general}
status:
  allocatable: {cpu: "8", memory: 16Gi, ephemeral-storage: 100Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata:
  name: b2
  labels: {kubernetes.io/hostname: b2, topology.kubernetes.io/zone: b, pool: general}
spec:
  taints: [{key: small, effect: NoSchedule}]
status:
  allocatable: {cpu: "2", memory: 4Gi, ephemeral-storage: 100Gi, pods: "4"}
