# `prefect deploy --all` registers these with a server that has the work pool `ontokeep`.
# The worker's environment gives the store and the passwords: ONTOKEEP_STORE, PGPASSWORD, NEO4J_PASSWORD.
name: ontokeep

pull:
  - prefect.deployments.steps.set_working_directory:
      directory: /data

deployments:
  - name: nightly
    entrypoint: ontokeep.flows.deployable.ingest_folder
    parameters:
      folder: inbox
    concurrency_limit: 1
    schedules:
      - cron: "0 2 * * *"
        timezone: UTC
    work_pool:
      name: ontokeep

  - name: weekly
    entrypoint: ontokeep.flows.deployable.health
    schedules:
      - cron: "0 5 * * 1"
        timezone: UTC
    work_pool:
      name: ontokeep

  - name: on-demand
    entrypoint: ontokeep.flows.deployable.publish
    work_pool:
      name: ontokeep
