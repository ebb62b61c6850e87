# Build from the repository's root: docker build --file deploy/Dockerfile --tag ontokeep .
FROM python:3.12-slim

COPY pyproject.toml README.md LICENSE /src/
COPY ontokeep /src/ontokeep
RUN pip install --no-cache-dir "/src[postgres]" \
    && useradd --create-home --uid 1000 ontokeep \
    && install -d -o ontokeep /data /home/ontokeep/.cache /home/ontokeep/.prefect
COPY deploy/prefect.yaml /deploy/prefect.yaml

ENV DO_NOT_TRACK=1 PREFECT_SERVER_ANALYTICS_ENABLED=false
USER 1000
WORKDIR /data
CMD ["ontokeep", "--help"]
