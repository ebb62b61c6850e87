"""One module per format, each with a `read(source) -> Conversion`."""
