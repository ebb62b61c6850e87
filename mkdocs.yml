# `make docs` builds the site. docs/hooks.py adds the README, the changelog and the generated reference.
site_name: Ontokeep
strict: true
use_directory_urls: false
hooks: [docs/hooks.py]
exclude_docs: |
  *.py
  __pycache__/

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: readthedocs
  highlightjs: false  # it would come from a CDN, and the site loads nothing from elsewhere
extra_css: [site.css]

markdown_extensions:
  - pymdownx.highlight: {noclasses: true}
  - pymdownx.superfences
  - toc: {permalink: true}

plugins:
  - search
  - mkdocstrings:
      enable_inventory: false
      handlers:
        python:
          options:
            filters: ["!^_", "!^model_config$"]
            heading_level: 3
            inherited_members: true
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_labels: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

nav:
  - Ontokeep: index.md
  - tutorial.md
  - Jobs: [cleaning.md, governance.md, master-data.md, pull-requests.md, agents.md]
  - Understand: [how-it-decides.md, review.md, health.md, figures.md]
  - Data: [inputs.md, schemas.md, exports.md, neo4j.md]
  - Operate: [scheduling.md, cluster.md, models.md, erasing.md]
  - Reference:
      - reference/commands.md
      - reference/settings.md
      - reference/checks.md
      - reference/tools.md
      - reference/python.md
  - Project: [CHANGELOG.md, CONTRIBUTING.md]
