"""The command line: parse a request, call one function, show the result."""
