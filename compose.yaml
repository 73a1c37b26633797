# The API, its workers and Redis as separate services: docker compose up --scale worker=4
x-drey: &drey
  image: drey
  pull_policy: never
  restart: unless-stopped
  stop_grace_period: 20s
  environment:
    DREY_REDIS_URL: redis://redis:6379
    DREY_QUEUE_URL: redis://queue:6379
    DREY_ARCHIVE_DIR: /data/archive
  volumes:
    - key:/data

services:
  redis:
    image: redis:8
    restart: unless-stopped
    command: >-
      --appendonly yes --appendfsync always --aof-load-truncated no
      --maxmemory-policy noeviction --save ""
    volumes:
      - tables:/data
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep PONG"]
      interval: 2s
      retries: 60

  queue: # Jobs may be lost, so this one syncs nothing.
    image: redis:8
    restart: unless-stopped
    command: --appendonly no --save ""

  api:
    <<: *drey
    build: . # Here alone, since two builds of one image at once collide.
    pull_policy: build
    command: [serve, --workers, "0", --api-processes, "2"]
    ports:
      - "127.0.0.1:8000:8000"
    depends_on:
      redis: { condition: service_healthy }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 5s
      retries: 12

  worker:
    <<: *drey
    command: [worker]
    deploy:
      replicas: 2
    depends_on:
      queue: { condition: service_started }
      api: { condition: service_healthy } # The API makes the key that workers need.

volumes:
  key:
  tables:
