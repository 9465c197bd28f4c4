# PostgreSQL and two workers, on ports 4000 and 4001. Not run by this project's tests. See docs/deploy.md.
x-worker: &worker
  build: .
  init: true
  restart: unless-stopped
  # Above drainMs and the five seconds that replies get after it.
  stop_grace_period: 35s
  depends_on:
    postgres:
      condition: service_healthy
  environment:
    AGENT_DATABASE_URL: postgres://assay:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to letters and digits}@postgres/assay
    AGENT_SERVE_KEYS: ${AGENT_SERVE_KEYS:?Set AGENT_SERVE_KEYS to USER:ROLE:KEY entries}
    # These are passed on only if they are set.
    AGENT_DATA:
    AGENT_ALLOWED_HOSTS:
    AGENT_KEEP_DAYS:
    AGENT_TIME_ZONE:
    AGENT_MODEL_NAME:
    OPENAI_API_KEY:
    ANTHROPIC_API_KEY:
  volumes:
    - ${ASSAY_DATA_FOLDER:-./data}:/data:ro

services:
  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: assay
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to letters and digits}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "assay"]
      interval: 2s
      retries: 30

  worker-1:
    <<: *worker
    ports: ["127.0.0.1:4000:4000"]

  worker-2:
    <<: *worker
    ports: ["127.0.0.1:4001:4000"]

volumes:
  postgres:
