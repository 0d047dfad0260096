apiVersion: refit/v1
kind: Overlay
workloads:
  - name: dns
    annotations: {example.com/note: "yes"}
    podAnnotations: {mode: "0755", script: "a\nb\n", home: "${HOME}"}
    nodeSelector: {pool: infra}
    tolerations:
      - {key: dedicated, operator: Exists}
    containers:
      - name: server
        args: [--v=4, --new]
        remove: [args.--old, env.GONE]
        env:
          - {name: B, value: "on"}
        resources:
          limits: {memory: 128Mi}
objects:
  - {kind: Secret, name: unwanted, drop: true}
  - kind: ClusterRole
    name: "a.b*"
    patch: {metadata: {labels: {a: b}}}
  - kind: ConfigMap
    name: twin
    namespace: ""
    patch: {metadata: {annotations: null}, data: {a/b~c: "2", gone: null}}
namespaces: {old: new}
