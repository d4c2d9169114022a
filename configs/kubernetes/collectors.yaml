# The gateways and scorers behind sidecar.yaml. Replace the image and the broker.
apiVersion: v1
kind: Service
metadata:
  name: wirescore-gateway
spec:
  selector: {app: wirescore-gateway}
  ports:
    - {name: otlp-http, port: 4318}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: wirescore-gateway
spec:
  replicas: 2
  selector:
    matchLabels: {app: wirescore-gateway}
  template:
    metadata:
      labels: {app: wirescore-gateway}
    spec:
      enableServiceLinks: false
      containers:
        - name: gateway
          image: registry.example.com/wirescore
          args: [gateway, /etc/wirescore/kafka-gateway.yaml, --http, "0.0.0.0:7879"]
          env:
            - {name: KAFKA_BROKER, value: "kafka:9092"}
            - {name: OTLP_ADDRESS, value: "0.0.0.0:4318"}
            - name: WIRESCORE_TOKEN
              valueFrom: {secretKeyRef: {name: wirescore, key: gateway}}
          ports:
            - {name: otlp-http, containerPort: 4318}
            - {name: wirescore, containerPort: 7879}
          readinessProbe:
            httpGet: {path: /healthz, port: 7879}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 512Mi}
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: wirescore-scorer
spec:
  clusterIP: None
  selector: {app: wirescore-scorer}
  ports:
    - {name: wirescore, port: 7879}
---
# A StatefulSet gives each scorer the lasting name that keeps its partitions, and a disk for its store.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: wirescore-scorer
spec:
  replicas: 2
  serviceName: wirescore-scorer
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: wirescore-scorer}
  template:
    metadata:
      labels: {app: wirescore-scorer}
    spec:
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      # The default policy would open the CA's key to the group at every start.
      securityContext: {fsGroup: 65532, fsGroupChangePolicy: OnRootMismatch}
      containers:
        - name: scorer
          image: registry.example.com/wirescore
          args: [serve, --config, /etc/wirescore/kafka-scorer.yaml, --http, "0.0.0.0:7879"]
          env:
            - {name: KAFKA_BROKER, value: "kafka:9092"}
            - name: SCORER_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: WIRESCORE_TOKEN
              valueFrom: {secretKeyRef: {name: wirescore, key: scorer}}
          ports:
            - {name: wirescore, containerPort: 7879}
          readinessProbe:
            httpGet: {path: /healthz, port: 7879}
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 2Gi}
          volumeMounts:
            - {name: data, mountPath: /data}
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
