# Copy compose.env to .env and fill it in; docs/deploying.md has the steps.
name: pbem

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

x-pbem: &pbem
  <<: *service
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file: .env
  environment:
    PBEM_BASE_URL: https://${SITE:?set it in .env}
    PBEM_DATABASE_URL: postgresql://pbem:${POSTGRES_PASSWORD:?set it in .env}@postgres/pbem
    PBEM_BROKER_URL: redis://redis:6379/0
    PBEM_PROXIES: "1"
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Long enough to finish handing a mail to a slow relay.
  stop_grace_period: 90s

services:
  web:
    <<: *pbem
    command: [gunicorn, --config, "python:workers.wsgi"]
    # For Prometheus on this machine; players come through the proxy.
    ports: ["127.0.0.1:8025:8025"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen("http://127.0.0.1:8025/readyz", timeout=15)
      interval: 30s
      timeout: 20s

  mail:
    <<: *pbem
    command: [pbem, serve, --only, mail]
    # The door has no TLS, so only this machine's mail server may reach it.
    ports: ["127.0.0.1:2525:2525"]

  worker:
    <<: *pbem
    command: [pbem, worker]

  bots:
    <<: *pbem
    command: [pbem, serve, --only, bots]

  beat:
    <<: *pbem
    command: [pbem, serve, --only, sweep]

  postgres:
    <<: *service
    image: postgres:15
    environment:
      POSTGRES_USER: pbem
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # By TCP: while it makes a new database, the server answers on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, pbem]
      interval: 5s
      start_period: 60s

  redis:
    <<: *service
    image: redis:7
    # It keeps nothing: the sweep finds whatever the broker loses.
    command: [redis-server, --save, "", --appendonly, "no"]

  proxy:
    <<: *service
    image: caddy:2
    environment:
      SITE: ${SITE:?set it in .env}
      UPSTREAM: web:8025
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]

volumes:
  postgres:
  certificates:
