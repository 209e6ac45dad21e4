apiVersion: apps/v1
kind: Deployment
metadata:
  name: k8s-release-bot
spec:
  # A SQLite file takes one `serve`, so the old pod must be gone before the new one starts.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: k8s-release-bot
  template:
    metadata:
      labels:
        app.kubernetes.io/name: k8s-release-bot
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 20
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        # Otherwise each mount would make the Matrix keys readable by the group.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: bot
          image: k8s-release-bot
          envFrom:
            - secretRef:
                name: k8s-release-bot
          # These win over the Secret, which may have been made from a developer's .env.
          env:
            - name: K8SBOT_DATA_DIR
              value: /data
            - name: K8SBOT_HOST
              value: 0.0.0.0
            - name: K8SBOT_PORT
              value: "8080"
            - name: K8SBOT_LOG_FORMAT
              value: json
          ports:
            - name: http
              containerPort: 8080
          startupProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 20
            timeoutSeconds: 5
          readinessProbe:
            httpGet:
              path: /readyz
              port: http
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # The Service goes on routing to a pod for a moment after its deletion.
            preStop:
              exec:
                command: [sleep, "3"]
          resources:
            requests:
              cpu: 100m
              memory: 256Mi
            # A poll is a second process, and git a third.
            limits:
              cpu: "2"
              memory: 768Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: data
              mountPath: /data
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: k8s-release-bot
        - name: tmp
          emptyDir:
            sizeLimit: 256Mi
