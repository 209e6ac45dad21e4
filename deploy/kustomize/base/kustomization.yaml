apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs:
      app.kubernetes.io/name: k8s-release-bot
    includeSelectors: true
resources:
  - deployment.yaml
  - service.yaml
  - volume.yaml
