"""Getting files read: the cache, the worker processes and the cluster."""
