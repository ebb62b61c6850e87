# Copy to .github/workflows/. It fails a pull request that makes the graph worse than the committed baseline.
# Make the files that it reads with:
#   ontokeep pin graph
#   ontokeep audit data --ontology graph/ontology.json --decisions graph/decisions.json --json > graph/baseline.json
name: Graph gate

on: pull_request

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Ontokeep
        env:
          # A repository variable: what pip should install, such as git+https://HOST/OWNER/ontokeep@COMMIT
          ONTOKEEP: ${{ vars.ONTOKEEP_REQUIREMENT }}
        run: pip install "$ONTOKEEP"
      - name: Audit
        run: >-
          ontokeep audit data
          --ontology graph/ontology.json --decisions graph/decisions.json --baseline graph/baseline.json
          --report audit.md --report audit.xml --report audit.html
      - name: Summarize
        if: ${{ !cancelled() }}
        run: cat audit.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: audit
          path: audit.*
