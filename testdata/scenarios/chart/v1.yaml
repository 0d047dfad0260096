# A made-up chart after helm template. In v2.yaml both workloads and their main containers have other names.
---
# Source: quarry/templates/server.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: prod-quarry-deployment
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: quarry
      app.kubernetes.io/component: server
  template:
    metadata:
      labels:
        app.kubernetes.io/name: quarry
        app.kubernetes.io/component: server
    spec:
      serviceAccountName: prod-quarry
      securityContext:
        {}
      containers:
        - name: quarry
          image: "registry.example.com/quarry/quarry:1.8.0"
          args: ["serve", "--store=/data"]
          ports:
            - {name: api, containerPort: 7400}
          resources:
            limits:
              memory: 200Mi
        - name: metrics
          image: "registry.example.com/quarry/exporter:0.4.1"
---
# Source: quarry/templates/agent.yaml
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: prod-quarry-daemonset
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: quarry
      app.kubernetes.io/component: agent
  template:
    metadata:
      labels:
        app.kubernetes.io/name: quarry
        app.kubernetes.io/component: agent
    spec:
      serviceAccountName: prod-quarry
      containers:
        - name: quarry
          image: "registry.example.com/quarry/quarry:1.8.0"
          args: ["collect", "--from=/host/logs"]
          resources:
            {}
          volumeMounts:
            - {name: logs, mountPath: /host/logs, readOnly: true}
      volumes:
        - name: logs
          hostPath: {path: /var/log}
