# From the top of the checkout: docker compose -f deploy/compose.yaml up --detach --build
name: k8s-release-bot

services:
  bot:
    build: ..
    image: k8s-release-bot
    env_file: ../.env
    # These win over .env, which may hold the values for running outside a container.
    environment:
      K8SBOT_DATA_DIR: /data
      K8SBOT_HOST: 0.0.0.0
      K8SBOT_PORT: "8080"
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - data:/data
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    mem_limit: 768m
    stop_grace_period: 15s
    restart: unless-stopped

volumes:
  data:
