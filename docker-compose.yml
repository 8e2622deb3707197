# A cluster on one machine. `deploy/up` writes the secrets to .env and starts it: see docs/operating/deploy.md.
name: ludus

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: '3' }

x-often: &often
  interval: 10s
  timeout: 5s
  retries: 3
  start_period: 2m

x-ludus: &ludus
  <<: *confined
  image: ${LUDUS_SERVICES_IMAGE:-ludus:local}
  # The coordinator builds it for all.
  pull_policy: never
  # Any other LUDUS_* settings, for every service.
  env_file: [{ path: settings.env, required: false }]
  # Ludus takes at most 29 s to drain.
  stop_grace_period: 35s
  healthcheck:
    <<: *often
    # The image has no curl, and starting Node each time would take CPU time from the bots.
    test:
      - CMD
      - bash
      - -c
      - |
        exec 3<>/dev/tcp/127.0.0.1/7700 && printf 'GET /readyz HTTP/1.0\r\n\r\n' >&3 &&
          grep -q '^HTTP/1.1 200' <&3

x-settings: &settings
  LUDUS_REDIS_URL: redis://:${LUDUS_REDIS_PASSWORD:?run deploy/up}@redis:6379
  LUDUS_WAIT_SECONDS: '120'

x-database: &database
  LUDUS_DATABASE_URL: postgres://ludus:${LUDUS_DATABASE_PASSWORD:?run deploy/up}@postgres:5432/ludus

x-worker-settings: &worker-settings
  <<: *settings
  LUDUS_SERVER: http://coordinator:7700
  # Two bots of 512 MB, with the margin that an isolate host allows them.
  LUDUS_SLOT_MB: '1792'
  LUDUS_TOKEN: ${LUDUS_WORKER_TOKEN:?run deploy/up}

x-worker: &worker
  <<: *ludus
  command: [worker, --host, 0.0.0.0, --port, '7700']
  environment: *worker-settings
  networks: [work]
  depends_on:
    coordinator: { condition: service_healthy }

services:
  redis:
    <<: *confined
    image: ${LUDUS_REDIS_IMAGE:-redis:8}
    user: '999:999'
    # The password comes on stdin, where `ps` does not show it. Redis only carries work, so nothing is saved.
    command:
      - sh
      - -c
      - |
        exec redis-server - <<END
        requirepass "$$REDISCLI_AUTH"
        maxmemory 384mb
        maxmemory-policy noeviction
        save ""
        END
    environment:
      REDISCLI_AUTH: ${LUDUS_REDIS_PASSWORD:?run deploy/up}
    networks: [work]
    healthcheck:
      <<: *often
      test: [CMD-SHELL, 'redis-cli ping | grep -q PONG']

  postgres:
    <<: *confined
    # Another Debian may sort text in another way, and the stored indexes would then have to be rebuilt.
    image: ${LUDUS_POSTGRES_IMAGE:-postgres:17-bookworm}
    user: '999:999'
    environment:
      POSTGRES_USER: ludus
      POSTGRES_DB: ludus
      POSTGRES_PASSWORD: ${LUDUS_DATABASE_PASSWORD:?run deploy/up}
    volumes: ['postgres:/var/lib/postgresql/data']
    tmpfs: [/tmp, '/var/run/postgresql:uid=999,gid=999']
    shm_size: 256m
    networks: [database]
    stop_grace_period: 1m
    healthcheck:
      <<: *often
      # Over TCP, on which the server that sets up a new database does not listen.
      test: [CMD, pg_isready, --quiet, --host, 127.0.0.1, --username, ludus]

  coordinator:
    <<: *ludus
    build:
      dockerfile: deploy/Dockerfile
      target: ludus
      args:
        BASE: ${LUDUS_BASE:-node:26-trixie-slim}
        TOOLCHAINS_BASE: ${LUDUS_TOOLCHAINS_BASE:-${LUDUS_BASE:-node:26-trixie-slim}}
    command: [coordinator, --host, 0.0.0.0, --port, '7700']
    environment:
      <<: [*settings, *database]
      LUDUS_ADMIN_TOKEN: ${LUDUS_ADMIN_TOKEN:?run deploy/up}
      LUDUS_WORKER_TOKEN: ${LUDUS_WORKER_TOKEN:?run deploy/up}
    # Uploads and lists of matches wait here while they are checked. A tmpfs would hold them in memory.
    volumes: [/tmp]
    ports: ['127.0.0.1:${LUDUS_PORT:-7700}:7700']
    networks: [work, database]
    depends_on: &servers
      redis: { condition: service_healthy }
      postgres: { condition: service_healthy }

  results:
    <<: *ludus
    command: [results, --host, 0.0.0.0, --port, '7700']
    environment:
      <<: [*settings, *database]
      LUDUS_METRICS_TOKEN: ${LUDUS_METRICS_TOKEN:?run deploy/up}
    networks: [work, database]
    depends_on: *servers

  # Plays isolates. Its slots follow from the two limits.
  worker:
    <<: *worker
    scale: ${LUDUS_WORKERS:-1}
    cpus: ${LUDUS_WORKER_CPUS:-2}
    mem_limit: ${LUDUS_WORKER_MEMORY:-4g}
    tmpfs: [/tmp, '/data:uid=1000,gid=1000']

  # Also plays bots that are processes, each inside bubblewrap.
  process-worker:
    <<: *worker
    profiles: [processes]
    image: ${LUDUS_TOOLCHAINS_IMAGE:-ludus-toolchains:local}
    build:
      dockerfile: deploy/Dockerfile
      target: toolchains
      args:
        BASE: ${LUDUS_BASE:-node:26-trixie-slim}
        TOOLCHAINS_BASE: ${LUDUS_TOOLCHAINS_BASE:-${LUDUS_BASE:-node:26-trixie-slim}}
    environment:
      <<: *worker-settings
      LUDUS_SANDBOX: bubblewrap
    # Docker's seccomp filter forbids new namespaces, AppArmor forbids mounts, and a masked /proc
    # forbids mounting a fresh one. Each bot gets Ludus's own filter.
    security_opt:
      - no-new-privileges:true
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined
    cpus: ${LUDUS_WORKER_CPUS:-2}
    mem_limit: ${LUDUS_PROCESS_WORKER_MEMORY:-4g}
    # Without a name, so that each replica has its own builds.
    volumes: [/data]
    tmpfs: ['/tmp:exec,mode=1777']
    networks:
      work: { aliases: [worker] }

  prometheus:
    <<: *confined
    image: ${LUDUS_PROMETHEUS_IMAGE:-prom/prometheus:v3}
    # Prometheus takes no token from its environment, and Compose writes no secret into a read-only container.
    entrypoint: [sh, -c]
    command:
      - |
        printf %s "$$LUDUS_METRICS_TOKEN" >/etc/ludus-metrics/token &&
          exec prometheus --config.file=/etc/ludus/prometheus.yml --storage.tsdb.path=/prometheus
    environment:
      LUDUS_METRICS_TOKEN: ${LUDUS_METRICS_TOKEN:?run deploy/up}
    tmpfs: ['/etc/ludus-metrics:mode=1777']
    volumes: ['./deploy/prometheus:/etc/ludus:ro', 'prometheus:/prometheus']
    ports: ['127.0.0.1:${LUDUS_PROMETHEUS_PORT:-9090}:9090']
    networks: [work, monitoring]
    healthcheck:
      <<: *often
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:9090/-/ready']

  grafana:
    <<: *confined
    image: ${LUDUS_GRAFANA_IMAGE:-grafana/grafana:12.4}
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${LUDUS_GRAFANA_PASSWORD:?run deploy/up}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/cluster.json
      GF_ANALYTICS_REPORTING_ENABLED: 'false'
      GF_PLUGINS_PREINSTALL_DISABLED: 'true'
    volumes:
      - ./deploy/grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./deploy/grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    tmpfs: [/tmp]
    ports: ['127.0.0.1:${LUDUS_GRAFANA_PORT:-3000}:3000']
    networks: [monitoring]
    healthcheck:
      <<: *often
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:3000/api/health']

networks:
  work:
  monitoring:
  # Workers have no way to the database.
  database: { internal: true }

volumes:
  postgres:
  prometheus:
  grafana:
