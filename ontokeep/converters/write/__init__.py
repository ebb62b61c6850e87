"""One module per format, with functions from an ontology to `Written`."""
