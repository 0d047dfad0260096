# A made-up cluster of one node.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata:
      name: edge-1
      labels: {kubernetes.io/hostname: edge-1, kubernetes.io/os: linux, kubernetes.io/arch: amd64}
    status: {allocatable: {cpu: "8", memory: 32Gi, pods: "110"}}
