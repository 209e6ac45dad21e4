"""What people call SIGs, where neither the label nor the name comes close."""

NICKNAMES = {
    "api": "api-machinery",
    "apimachinery": "api-machinery",
    "arch": "architecture",
    "authentication": "auth",
    "authorization": "auth",
    "autoscaler": "autoscaling",
    "cloud": "cloud-provider",
    "contribex": "contributor-experience",
    "cve": "security",
    "documentation": "docs",
    "infra": "k8s-infra",
    "kubectl": "cli",
    "lifecycle": "cluster-lifecycle",
    "machinery": "api-machinery",
    "net": "network",
    "networking": "network",
    "scheduler": "scheduling",
}
