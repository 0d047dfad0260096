# What every add-on gets. Each profile is one cluster.
apiVersion: refit/v1
kind: Overlay
add: [priority-class.yaml]
workloads:
  - name: "*"
    kind: "*"
    defaults: {priorityClassName: addons}
    containers:
      - name: "*"
        defaults: {resources: {requests: {cpu: 10m, memory: 32Mi}}}
profiles:
  infra:
    nodes: clusters/infra.yaml
    workloads:
      - name: "*"
        kind: "*"
        tolerations: [{key: dedicated, value: infra, effect: NoSchedule}]
      - {name: "*", kind: "*", daemonSets: false, nodeSelector: {pool: infra}}
  single:
    nodes: clusters/single.yaml
    workloads: [{name: "*", kind: "*", availability: single}]
  airgap:
    nodes: clusters/airgap.yaml
    workloads:
      - name: "*"
        kind: "*"
        imageMirrors: {"*": mirror.example.com}
        proxy: {https: "http://proxy.example.com:3128", noProxy: [.example.com], exemptCluster: true}
        caBundle: {configMap: corporate-ca}
