# A made-up cluster that spells the role without a hyphen, and taints its servers twice.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata:
      name: server-a
      labels: {kubernetes.io/hostname: server-a, kubernetes.io/os: linux, node-role.kubernetes.io/controlplane: "true"}
    spec:
      taints: [{key: node-role.kubernetes.io/controlplane, value: "true", effect: NoSchedule}, {key: node-role.kubernetes.io/etcd, value: "true", effect: NoExecute}]
    status:
      allocatable: {cpu: "4", memory: 8Gi, pods: "110"}
  - apiVersion: v1
    kind: Node
    metadata:
      name: server-b
      labels: {kubernetes.io/hostname: server-b, kubernetes.io/os: linux, node-role.kubernetes.io/controlplane: "true"}
    spec:
      taints: [{key: node-role.kubernetes.io/controlplane, value: "true", effect: NoSchedule}, {key: node-role.kubernetes.io/etcd, value: "true", effect: NoExecute}]
    status:
      allocatable: {cpu: "4", memory: 8Gi, pods: "110"}
  - apiVersion: v1
    kind: Node
    metadata:
      name: worker-a
      labels: {kubernetes.io/hostname: worker-a, kubernetes.io/os: linux}
    status:
      allocatable: {cpu: "4", memory: 8Gi, pods: "110"}
