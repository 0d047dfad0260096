# A made-up cluster with no way to the internet but a proxy.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata:
      name: vault-1
      labels: {kubernetes.io/hostname: vault-1, kubernetes.io/os: linux, kubernetes.io/arch: amd64}
    status: {allocatable: {cpu: "8", memory: 32Gi, pods: "110"}}
  - apiVersion: v1
    kind: Node
    metadata:
      name: vault-2
      labels: {kubernetes.io/hostname: vault-2, kubernetes.io/os: linux, kubernetes.io/arch: amd64}
    status: {allocatable: {cpu: "8", memory: 32Gi, pods: "110"}}
  - apiVersion: v1
    kind: Node
    metadata:
      name: vault-3
      labels: {kubernetes.io/hostname: vault-3, kubernetes.io/os: linux, kubernetes.io/arch: amd64}
    status: {allocatable: {cpu: "8", memory: 32Gi, pods: "110"}}
