# A made-up message broker: its operator, a node agent, a store, and what they need.
apiVersion: v1
kind: Namespace
metadata:
  name: relay
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queues.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Queue, plural: queues}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: addons
value: 1000
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: relay-agent
  namespace: relay
spec:
  podSelector:
    matchLabels: {app: relay-agent}
  policyTypes: [Ingress]
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: relay
  namespace: relay
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: relay
rules:
  - {apiGroups: [example.com], resources: [queues], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [nodes], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: relay
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: relay}
subjects:
  - {kind: ServiceAccount, name: relay, namespace: relay}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: relay-config
  namespace: relay
  labels:
    team: messaging
data:
  backupImage: registry.example.com/relay/backup:v1.4.0
---
apiVersion: v1
kind: Secret
metadata:
  name: relay-licence
  namespace: relay
immutable: true
stringData:
  edition: community
---
apiVersion: v1
kind: Service
metadata:
  name: relay-operator
  namespace: relay
spec:
  selector: {app: relay-operator}
  ports:
    - {name: https, port: 443, targetPort: 9443}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: relay-operator
  namespace: relay
  labels: {app.kubernetes.io/version: 1.4.0, team: messaging}
  annotations:
    example.com/owner: messaging
spec:
  selector:
    matchLabels: {app: relay-operator}
  template:
    metadata:
      labels: {app: relay-operator, tier: system}
      annotations:
        example.com/scrape: "true"
    spec:
      serviceAccountName: relay
      containers:
        - name: operator
          image: registry.example.com/relay/operator:v1.4.0
          args:
            - --feature-gates=Backups=true,Quotas=true,Tracing=true
            - --v=2
          ports:
            - containerPort: 9443
          resources:
            requests:
              cpu: 200m # a default must leave this alone
              memory: 64Mi
          env:
            - name: TZ
              value: UTC
          imagePullPolicy: IfNotPresent
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
      nodeSelector:
        pool: infra
        kubernetes.io/os: linux
      securityContext:
        runAsUser: 1000
        fsGroup: 1000
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      priorityClassName: addons
      tolerations:
        - key: dedicated
          value: infra
          effect: NoSchedule
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 10
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels:
                    app: relay-operator
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app: relay-operator
      preemptionPolicy: PreemptLowerPriority
      runtimeClassName: crun
      schedulerName: default-scheduler
      imagePullSecrets:
        - name: registry
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: relay-agent
  namespace: relay
spec:
  selector:
    matchLabels: {app: relay-agent}
  template:
    metadata:
      labels: {app: relay-agent}
    spec:
      containers:
        - name: agent
          image: registry.example.com/relay/agent:v1.4.0
          args: [--pods=/var/lib/k0s/kubelet/pods]
          securityContext:
            privileged: true
          volumeMounts:
            - {name: pods, mountPath: /var/lib/k0s/kubelet/pods, mountPropagation: Bidirectional}
          resources:
            requests:
              cpu: 50m
              memory: 64Mi
      volumes:
        - name: pods
          hostPath:
            path: /var/lib/k0s/kubelet/pods
      priorityClassName: addons
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: relay-store
  namespace: relay
spec:
  replicas: 3
  serviceName: relay-store
  selector:
    matchLabels: {app: relay-store}
  template:
    metadata:
      labels: {app: relay-store}
    spec:
      containers:
        - name: store
          image: images.example.com/store:v1.4.0@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
          resources:
            requests:
              cpu: 50m
              memory: 64Mi
      nodeSelector:
        pool: infra
      priorityClassName: addons
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      partition: 1
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: relay-operator
  namespace: relay
  labels:
    app.kubernetes.io/version: 1.4.0
    team: messaging
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: relay-operator
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: relay
webhooks:
  - name: queues.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: {name: relay-operator, namespace: relay}
    rules:
      - {apiGroups: [example.com], apiVersions: [v1], resources: [queues], operations: [CREATE, UPDATE]}
---
# The release's custom resources: one that only the overlay's kinds explain, and one that refit knows.
apiVersion: example.com/v1
kind: Queue
metadata:
  name: orders
  namespace: relay
spec:
  common:
    tolerations:
      - {key: example.com/queues, operator: Exists}
  broker:
    count: 3
    image: registry.example.com/relay/broker:v1.4.0
    placement:
      labels:
        pool: infra
      tolerations:
        - key: example.com/queues
          operator: Exists
        - key: dedicated
          value: infra
          effect: NoSchedule
      mode: manual
    metadata:
      labels:
        tier: data
    priority: addons
    resources:
      requests:
        cpu: 50m
        memory: 64Mi
  ingress:
    enabled: true
    pod:
      nodeSelector:
        pool: infra
      tolerations:
        - key: example.com/edge
          operator: Exists
        - key: dedicated
          value: infra
          effect: NoSchedule
      priorityClassName: addons
    resources:
      limits:
        memory: 1Gi
      requests:
        cpu: 50m
  egress:
    enabled: false
  probe:
    ping: {image: "registry.example.com/relay/ping:v1.4.0", resources: {requests: {cpu: "50m", memory: "64Mi"}}}
    report: {image: "registry.example.com/relay/report:v1.4.0", resources: {requests: {cpu: "50m", memory: "64Mi"}}}
    priorityClassName: addons
  consumers:
    - name: billing
      podTemplate:
        spec:
          containers:
            - name: main
              image: registry.example.com/relay/consumer:v1.4.0
              resources:
                requests:
                  cpu: 50m
                  memory: 64Mi
          nodeSelector:
            pool: infra
          priorityClassName: addons
  topics:
    - {name: placed, partitions: 6}
  regions: [east]
  janitor:
    nodeSelector:
      pool: infra
    priorityClassName: addons
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: relay-db
  namespace: relay
spec:
  instances: 2
  storage:
    size: 1Gi
  affinity:
    nodeSelector:
      pool: infra
  priorityClassName: addons
  resources:
    requests:
      cpu: 50m
      memory: 64Mi
