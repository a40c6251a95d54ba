# docker compose up                     one container, on port 8000
# docker compose --profile cluster up   also nginx on port 8080, two replicas, Redis and two workers
#
# Both ports are open to this machine alone. Before you open one to others, set GRIDROUTE_API_KEYS.

x-gridroute: &gridroute
  build: .
  restart: unless-stopped
  stop_grace_period: 70s # the longest request, and a margin

x-cluster-member: &cluster-member
  <<: *gridroute
  profiles: [cluster]
  environment:
    GRIDROUTE_REDIS_URL: redis://redis:6379/0
    GRIDROUTE_API_KEYS:
    GRIDROUTE_CORS_ORIGINS:
    GRIDROUTE_TRUSTED_HOSTS: localhost,nginx,${GRIDROUTE_TRUSTED_HOSTS:-}
  depends_on:
    redis:
      condition: service_healthy

services:
  gridroute:
    <<: *gridroute
    ports: ["127.0.0.1:8000:8000"]
    environment:
      GRIDROUTE_DATA_DIR: /data
      GRIDROUTE_API_KEYS:
      GRIDROUTE_CORS_ORIGINS:
      GRIDROUTE_TRUSTED_HOSTS: localhost,gridroute,${GRIDROUTE_TRUSTED_HOSTS:-}
    volumes: ["data:/data"]

  nginx:
    image: nginx:1.28-alpine
    profiles: [cluster]
    restart: unless-stopped
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro"]
    # nginx looks the replicas up once, so it restarts when they are replaced.
    depends_on:
      replica-1: { condition: service_healthy, restart: true }
      replica-2: { condition: service_healthy, restart: true }
      worker: { condition: service_started }

  replica-1: *cluster-member

  replica-2: *cluster-member

  worker:
    <<: *cluster-member
    command: [worker]
    deploy:
      replicas: 2
    healthcheck:
      disable: true # the image's check calls a port that a worker does not open

  redis:
    image: redis:7.4-alpine
    profiles: [cluster]
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

volumes:
  data:
  redis:
