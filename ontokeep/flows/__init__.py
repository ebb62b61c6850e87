"""Prefect flows and Dask tasks around the engine."""
