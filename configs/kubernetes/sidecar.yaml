# An agent with the proxy beside it, for Kubernetes 1.29 or newer. See docs/scaling.md.
# Replace the two images. The agent learns the sidecar's token, and never the gateway's.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: support-bot
spec:
  replicas: 2
  selector:
    matchLabels: {app: support-bot}
  template:
    metadata:
      labels: {app: support-bot}
    spec:
      terminationGracePeriodSeconds: 90
      securityContext: {fsGroup: 65532}
      volumes:
        - {name: data, emptyDir: {}} # this pod's own CA
        - {name: trust, emptyDir: {}}
      initContainers:
        - name: wirescore-ca
          image: registry.example.com/wirescore
          args: [env, --bundle, /trust/ca.pem]
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: trust, mountPath: /trust}
          securityContext: &locked
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
        - name: wirescore
          image: registry.example.com/wirescore
          restartPolicy: Always # starts before the agent, and stops after it
          args: [proxy, --http, "0.0.0.0:9464"]
          env:
            - name: WIRESCORE_TOKEN
              valueFrom: {secretKeyRef: {name: wirescore, key: sidecar}}
            - name: GATEWAY_TOKEN
              valueFrom: {secretKeyRef: {name: wirescore, key: gateway}}
            - {name: OTEL_EXPORTER_OTLP_ENDPOINT, value: "http://wirescore-gateway:4318"}
            - {name: OTEL_EXPORTER_OTLP_HEADERS, value: "Authorization=Bearer%20$(GATEWAY_TOKEN)"}
          ports:
            - {name: wirescore, containerPort: 9464}
          startupProbe:
            httpGet: {path: /healthz, port: 9464}
            periodSeconds: 1
            failureThreshold: 30
          resources:
            requests: {cpu: 50m, memory: 96Mi}
            limits: {memory: 768Mi}
          volumeMounts:
            - {name: data, mountPath: /data}
          securityContext: *locked
      containers:
        - name: agent
          image: registry.example.com/support-bot
          env:
            - name: SIDECAR_TOKEN
              valueFrom: {secretKeyRef: {name: wirescore, key: sidecar}}
            - {name: HTTPS_PROXY, value: "http://agent=support-bot:$(SIDECAR_TOKEN)@127.0.0.1:7878"}
            - {name: HTTP_PROXY, value: $(HTTPS_PROXY)}
            - {name: https_proxy, value: $(HTTPS_PROXY)}
            - {name: http_proxy, value: $(HTTPS_PROXY)}
            # The cluster's API has a CA of its own.
            - {name: NO_PROXY, value: "$(KUBERNETES_SERVICE_HOST),kubernetes.default.svc"}
            - {name: no_proxy, value: $(NO_PROXY)}
            - {name: NODE_USE_ENV_PROXY, value: "1"}
            - {name: SSL_CERT_FILE, value: /trust/ca.pem}
            - {name: REQUESTS_CA_BUNDLE, value: /trust/ca.pem}
            - {name: CURL_CA_BUNDLE, value: /trust/ca.pem}
            - {name: AWS_CA_BUNDLE, value: /trust/ca.pem}
            - {name: NODE_EXTRA_CA_CERTS, value: /trust/ca.pem}
            - {name: GRPC_DEFAULT_SSL_ROOTS_FILE_PATH, value: /trust/ca.pem}
          volumeMounts:
            - {name: trust, mountPath: /trust, readOnly: true}
