"""HTTP to a server that is not trusted: one set of proxies, certificates, retries and limits.

`drey.Client`, `drey bot`, `drey audit` and `drey verify` all make their calls through it.
"""
