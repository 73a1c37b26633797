"""The OpenAPI document, made from the operations and the catalog of games."""
