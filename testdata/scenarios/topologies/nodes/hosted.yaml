# A made-up cluster whose control plane runs elsewhere.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata:
      name: pool-a
      labels: {kubernetes.io/hostname: pool-a, kubernetes.io/os: linux}
    status:
      allocatable: {cpu: "4", memory: 8Gi, pods: "110"}
  - apiVersion: v1
    kind: Node
    metadata:
      name: pool-b
      labels: {kubernetes.io/hostname: pool-b, kubernetes.io/os: linux}
    status:
      allocatable: {cpu: "4", memory: 8Gi, pods: "110"}
