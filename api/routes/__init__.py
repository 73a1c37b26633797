"""The controllers, by subject. A handler only translates: it holds no rule and no Redis key.

A handler's name is its operation id, and its docstring its summary and description. Two options of
Drey's own go into the document: `problems`, the codes that it adds to those which follow from its
path, guard and body, and `links`, the operations that its answer leads to.

A route is declared once, and Litestar makes the router and the OpenAPI document from that. Unless
it names a `scope`, a GET needs `read`, a change to a table, a seek or a tournament `play`, and any
other `account`. A test fails until the document is renewed with `python -m drey.api.document >
openapi/openapi.json`.
"""
