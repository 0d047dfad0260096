# A made-up cluster of one node, whose role label has a value.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata:
      name: box
      labels: {kubernetes.io/hostname: box, kubernetes.io/os: linux, node-role.kubernetes.io/control-plane: "true"}
    status:
      allocatable: {cpu: "4", memory: 8Gi, pods: "110"}
