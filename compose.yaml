# Enref on PostgreSQL and Redis, for a TLS proxy on the same host. See docs/hosting.md.

x-enref: &enref
  build: .
  restart: unless-stopped
  environment:
    ENREF_PUBLIC_URL: ${ENREF_PUBLIC_URL:?Set it to the address that people will use}
    DATABASE_URL: postgresql://enref:${POSTGRES_PASSWORD:?Set it to letters and digits}@postgres/enref
    REDIS_URL: redis://redis
    # The port is open to this host alone, so whoever connects is the proxy.
    FORWARDED_ALLOW_IPS: "*"
  volumes:
    - enref:/data
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web:
    <<: *enref
    command: serve --only web --host 0.0.0.0
    ports:
      - 127.0.0.1:8000:8000
  worker:
    <<: *enref
    command: serve --only worker
  scheduler:
    <<: *enref
    command: serve --only scheduler
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: enref
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username enref
      interval: 3s
      retries: 20
  redis:
    image: redis:7
    restart: unless-stopped

volumes:
  enref:
  postgres:
