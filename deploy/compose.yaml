# Put POSTGRES_PASSWORD and NEO4J_PASSWORD in .env, extractions in data/inbox, and any settings in data/ontokeep.toml.
# A language model's key, such as ANTHROPIC_API_KEY, goes in .env too.
# Then: docker compose up --detach
name: ontokeep

x-ontokeep: &ontokeep
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: ontokeep
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --username, ontokeep]
      interval: 5s
      retries: 20

  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set it in .env}
      NEO4J_dbms_usage__report_enabled: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:7474"]
      interval: 5s
      retries: 40

  prefect:
    <<: *ontokeep
    command: [prefect, server, start, --host, 0.0.0.0]
    environment:
      PREFECT_SERVER_UI_API_URL: http://127.0.0.1:4200/api
    ports:
      - 127.0.0.1:4200:4200
    volumes:
      - prefect:/home/ontokeep/.prefect
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:4200/api/health')"]
      interval: 5s
      retries: 40

  worker:
    <<: *ontokeep
    command:
      - sh
      - -c
      - >-
        prefect work-pool create ontokeep --type process --overwrite
        && prefect --no-prompt deploy --all --prefect-file /deploy/prefect.yaml
        && exec prefect worker start --pool ontokeep --limit 1
    env_file: .env
    environment:
      PREFECT_API_URL: http://prefect:4200/api
      ONTOKEEP_STORE: postgresql://ontokeep@postgres/ontokeep
      ONTOKEEP_NEO4J__URI: bolt://neo4j:7687
      PGPASSWORD: ${POSTGRES_PASSWORD}
      NEO4J_PASSWORD: ${NEO4J_PASSWORD}
    volumes:
      - ./data:/data
      - models:/home/ontokeep/.cache
    depends_on:
      postgres: {condition: service_healthy}
      neo4j: {condition: service_healthy}
      prefect: {condition: service_healthy}

volumes:
  postgres:
  neo4j:
  prefect:
  models:
