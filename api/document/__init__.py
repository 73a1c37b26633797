"""The OpenAPI document: Litestar's, with Drey's schemas, problems, links and examples."""
