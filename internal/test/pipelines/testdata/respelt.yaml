# Each object holds values that the API server stores in another way, beside values that it keeps.
apiVersion: v1
kind: Namespace
metadata: {name: respelt, annotations: {}, creationTimestamp: null}
spec: {}
status: {}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: respelt, generation: 4, creationTimestamp: "2024-01-02T03:04:05Z"}
spec:
  replicas: 0
  minReadySeconds: 0
  paused: false
  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 50%}}
  selector: {matchLabels: {app: web}, matchExpressions: []}
  template:
    metadata: {labels: {app: web, blank: ""}, annotations: {}}
    spec:
      hostNetwork: false
      dnsPolicy: ""
      automountServiceAccountToken: false
      nodeSelector: {}
      tolerations: []
      securityContext: {}
      initContainers: null
      containers:
        - name: web
          image: registry.example.com/web:1
          args: ["", --quiet]
          env:
            - {name: BLANK, value: ""}
            - name: MEMORY
              valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1024Ki}}
          ports: [{containerPort: 80, hostPort: 0}]
          resources:
            requests: {cpu: 0.5, memory: 1.5Gi, ephemeral-storage: 0}
            limits: {cpu: 1000m, memory: 2147483648}
          readinessProbe: {httpGet: {port: 80}, initialDelaySeconds: 0, timeoutSeconds: 0}
          securityContext: {privileged: false, runAsUser: 0, capabilities: {add: []}}
          volumeMounts: [{name: cache, mountPath: /cache, readOnly: false, subPath: ""}]
        - name: idle
          image: registry.example.com/idle:1
          env: []
          lifecycle: {}
          livenessProbe: null
          resources: {requests: {cpu: "0.0001"}, limits: {}}
      volumes:
        - {name: cache, emptyDir: {sizeLimit: 1024Mi, medium: ""}}
        - {name: spare, emptyDir: {}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: respelt}
spec:
  serviceName: db
  updateStrategy: {type: OnDelete, rollingUpdate: null}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec: {containers: [{name: db, image: registry.example.com/db:1, resources: {limits: {cpu: 2}}}]}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2048Mi}}}
      status: {}
---
apiVersion: batch/v1
kind: Job
metadata: {name: setup, namespace: respelt}
spec:
  template:
    metadata: {labels: {app: setup}}
    spec: {restartPolicy: Never, containers: [{name: setup, image: registry.example.com/setup:1, resources: null}]}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: probe, namespace: respelt}
secrets: []
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: respelt}
spec:
  clusterIP: ""
  publishNotReadyAddresses: false
  ports: [{name: http, port: 80, targetPort: 0, nodePort: null}, {name: https, port: 443, targetPort: https}]
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: respelt}
data:
  blank: ""
  user: b2xk
  wrapped: |
    bG9uZyB0
    ZXh0
stringData: {user: admin, password: s3cret}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: empty, namespace: respelt}
data: {}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: bare, namespace: respelt, labels: null}
data: {set: x, unset: null}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: strings, namespace: respelt}
data: {a: "yes", b: "1e3", c: "0o17", d: "2024-01-02", e: "<<", f: "1_000", g: "~", h: "0x1F", i: "", j: "${x} %{y}", k: "1:30", l: ".inf", m: "=", "n": "a\n b \n\n", "1": "0b11", o: "+1", p: "2024-01-02T03:04:05Z", q: "1.", r: "089"}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: quota, namespace: respelt}
spec: {hard: {pods: 1000, requests.memory: 4096Mi}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: limits, namespace: respelt}
spec: {limits: [{type: Container, max: {memory: 4096Mi}, default: {cpu: 1}}]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: open, namespace: respelt}
spec: {podSelector: {}, ingress: [{}, {from: [{namespaceSelector: {}}, {namespaceSelector: null, podSelector: {}}], ports: []}], egress: [], policyTypes: [Ingress, Egress]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: respelt, namespace: respelt}
rules: []
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: view, namespace: respelt}
roleRef: {apiGroup: "", kind: ClusterRole, name: view}
subjects: [{apiGroup: "", kind: ServiceAccount, name: probe, namespace: respelt}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: respelt}
webhooks:
  - name: respelt.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    rules: []
    clientConfig: {caBundle: "", service: {name: web, namespace: respelt}}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.metrics.example.com}
spec: {group: metrics.example.com, version: v1, groupPriorityMinimum: 1000, versionPriority: 100, insecureSkipTLSVerify: false, caBundle: ""}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: caches.respelt.example.com, labels: {}}
spec:
  group: respelt.example.com
  scope: Cluster
  preserveUnknownFields: false
  names: {kind: Cache, plural: caches, singular: "", shortNames: []}
  versions:
    - name: v1
      served: true
      storage: true
      deprecated: false
      subresources: {status: {}}
      additionalPrinterColumns: [{name: Size, type: string, jsonPath: .spec.size, priority: 0, description: ""}]
      schema:
        openAPIV3Schema:
          type: object
          required: []
          properties:
            status: {type: object, properties: {}}
            spec:
              type: object
              description: ""
              properties:
                size: {type: string, default: "", nullable: false, description: null}
                shared: {type: boolean, default: false}
                tags: {type: object, additionalProperties: {type: string, nullable: false}}
                nullable: {type: array, uniqueItems: false, items: {type: integer, minimum: 0, exclusiveMinimum: false}}
---
apiVersion: respelt.example.com/v1
kind: Cache
metadata: {name: main, namespace: respelt, labels: {}, finalizers: []}
spec: {size: 1024Mi, shared: false, nullable: [], tags: {}}
---
apiVersion: v1
kind: Pod
metadata: {name: probe, namespace: default}
spec:
  tolerations: [{key: dedicated, operator: Exists}]
  containers:
    - name: probe
      image: registry.example.com/probe:1
      resources: {requests: {cpu: 100m}, limits: {memory: 64Mi}}
