apiVersion: v1
kind: Service
metadata:
  name: k8s-release-bot
spec:
  ports:
    - name: http
      port: 8080
      targetPort: http
