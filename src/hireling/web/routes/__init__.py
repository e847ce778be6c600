"""The REST API, one module for each of its headings."""
