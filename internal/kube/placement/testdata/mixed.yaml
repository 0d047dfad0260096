# One node for each way in which nodes differ.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata:
      name: a1
      labels:
        kubernetes.io/hostname: a1
        kubernetes.io/os: linux
        kubernetes.io/arch: amd64
        topology.kubernetes.io/zone: a
        pool: general
        rank: "1"
    status:
      allocatable: {cpu: "4", memory: 8Gi, pods: "110"}
  - apiVersion: v1
    kind: Node
    metadata:
      name: a2
      labels:
        kubernetes.io/hostname: a2
        kubernetes.io/os: linux
        kubernetes.io/arch: amd64
        topology.kubernetes.io/zone: a
        pool: general
        rank: "2"
    status:
      allocatable: {cpu: "4", memory: 8Gi, pods: "110"}
  - apiVersion: v1
    kind: Node
    metadata:
      name: b1
      labels:
        kubernetes.io/hostname: b1
        kubernetes.io/os: linux
        kubernetes.io/arch: arm64
        topology.kubernetes.io/zone: b
        pool: general
        rank: "3"
    status:
      allocatable: {cpu: "4", memory: 8Gi, pods: "110"}
  - apiVersion: v1
    kind: Node
    metadata:
      name: control
      labels:
        kubernetes.io/hostname: control
        kubernetes.io/os: linux
        kubernetes.io/arch: amd64
        topology.kubernetes.io/zone: c
        node-role.kubernetes.io/control-plane: "true"
    spec:
      taints: [{key: CriticalAddonsOnly, value: "true", effect: NoExecute}]
    status:
      allocatable: {cpu: "4", memory: 8Gi, pods: "110"}
  - apiVersion: v1
    kind: Node
    metadata:
      name: cordoned
      labels:
        kubernetes.io/hostname: cordoned
        kubernetes.io/os: linux
        kubernetes.io/arch: amd64
        topology.kubernetes.io/zone: b
        pool: general
    spec:
      unschedulable: true
      taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]
    status:
      allocatable: {cpu: "4", memory: 8Gi, pods: "110"}
  - apiVersion: v1
    kind: Node
    metadata:
      name: infra
      labels:
        kubernetes.io/hostname: infra
        kubernetes.io/os: linux
        kubernetes.io/arch: amd64
        topology.kubernetes.io/zone: b
        pool: infra
    spec:
      taints: [{key: dedicated, value: infra, effect: NoSchedule}]
    status:
      allocatable: {cpu: "4", memory: 8Gi, pods: "110"}
  - apiVersion: v1
    kind: Node
    metadata:
      name: small
      labels:
        kubernetes.io/hostname: small
        kubernetes.io/os: linux
        kubernetes.io/arch: amd64
        pool: edge
    spec:
      taints: [{key: slow, effect: PreferNoSchedule}]
    status:
      allocatable: {cpu: "500m", memory: 1Gi, pods: "3"}
  - apiVersion: v1
    kind: Node
    metadata:
      name: windows
      labels:
        kubernetes.io/hostname: windows
        kubernetes.io/os: windows
        kubernetes.io/arch: amd64
        topology.kubernetes.io/zone: a
        pool: desktop
    status:
      allocatable: {cpu: "4", memory: 8Gi, pods: "110"}
