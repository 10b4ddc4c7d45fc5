"""Indexing and searching with the workers of a Dask cluster, which never open the library."""
