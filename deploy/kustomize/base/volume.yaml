apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: k8s-release-bot
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 2Gi
