# A made-up cluster with a tainted pool for add-ons.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata:
      name: infra-1
      labels: {kubernetes.io/hostname: infra-1, kubernetes.io/os: linux, kubernetes.io/arch: amd64, pool: infra}
    spec: {taints: [{key: dedicated, value: infra, effect: NoSchedule}]}
    status: {allocatable: {cpu: "8", memory: 32Gi, pods: "110"}}
  - apiVersion: v1
    kind: Node
    metadata:
      name: infra-2
      labels: {kubernetes.io/hostname: infra-2, kubernetes.io/os: linux, kubernetes.io/arch: amd64, pool: infra}
    spec: {taints: [{key: dedicated, value: infra, effect: NoSchedule}]}
    status: {allocatable: {cpu: "8", memory: 32Gi, pods: "110"}}
  - apiVersion: v1
    kind: Node
    metadata:
      name: infra-3
      labels: {kubernetes.io/hostname: infra-3, kubernetes.io/os: linux, kubernetes.io/arch: amd64, pool: infra}
    spec: {taints: [{key: dedicated, value: infra, effect: NoSchedule}]}
    status: {allocatable: {cpu: "8", memory: 32Gi, pods: "110"}}
  - apiVersion: v1
    kind: Node
    metadata:
      name: apps-1
      labels: {kubernetes.io/hostname: apps-1, kubernetes.io/os: linux, kubernetes.io/arch: amd64, pool: apps}
    status: {allocatable: {cpu: "8", memory: 32Gi, pods: "110"}}
