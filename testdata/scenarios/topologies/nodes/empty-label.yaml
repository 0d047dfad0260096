# A made-up cluster with the role label that the vendor expects.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata:
      name: server-a
      labels: {kubernetes.io/hostname: server-a, kubernetes.io/os: linux, node-role.kubernetes.io/control-plane: ""}
    spec:
      taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]
    status:
      allocatable: {cpu: "4", memory: 8Gi, pods: "110"}
  - apiVersion: v1
    kind: Node
    metadata:
      name: server-b
      labels: {kubernetes.io/hostname: server-b, kubernetes.io/os: linux, node-role.kubernetes.io/control-plane: ""}
    spec:
      taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]
    status:
      allocatable: {cpu: "4", memory: 8Gi, pods: "110"}
  - apiVersion: v1
    kind: Node
    metadata:
      name: worker-a
      labels: {kubernetes.io/hostname: worker-a, kubernetes.io/os: linux}
    status:
      allocatable: {cpu: "4", memory: 8Gi, pods: "110"}
