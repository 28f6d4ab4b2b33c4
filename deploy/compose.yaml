# Convene with PostgreSQL. Its secrets go in .env beside this file: see docs/operations.md.
name: convene

services:
  convene:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: .env
    environment:
      CONVENE_DATABASE: postgres://convene:${POSTGRES_PASSWORD}@postgres/convene
      CONVENE_WEB_TOKEN: ${CONVENE_WEB_TOKEN:?set it in .env}
    volumes:
      - ./config.yaml:/etc/convene/config.yaml:ro
    ports:
      - 127.0.0.1:8484:8484
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped
    stop_grace_period: 30s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: convene
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new volume listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=convene]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  postgres:
