"""The committed OpenAPI document, as a judge of every answer that the tests get."""

import json
import re
from functools import cache
from pathlib import Path

import jsonschema_rs

ROOT = Path(__file__).parents[2]
COMMITTED = ROOT / "openapi" / "openapi.json"
DOCUMENT = json.loads(COMMITTED.read_text(encoding="utf-8"))
OPERATIONS = {
    operation["operationId"]: {**operation, "method": method.upper(), "path": path}
    for path, methods in DOCUMENT["paths"].items()
    for method, operation in methods.items()
}


def closed(node):
    """A client passes over what the document does not name, but the server must send none of it."""
    if isinstance(node, list):
        return [closed(item) for item in node]
    if not isinstance(node, dict):
        return node
    node = {key: closed(value) for key, value in node.items()}
    return {"additionalProperties": False, **node} if node.get("type") == "object" else node


@cache
def validator(reference):
    schema = {"$ref": reference, "components": closed(DOCUMENT["components"])}
    return jsonschema_rs.Draft202012Validator(schema)


def conforming(shape, value):
    validator(f"#/components/schemas/{shape}").validate(value)
    return value


def operation_of(request):
    for operation in OPERATIONS.values():
        pattern = re.sub("{.*?}", "[^/]+", operation["path"].replace("{index}", ".+"))
        if operation["method"] == request.method and re.fullmatch(pattern, request.url.path):
            return operation
    return None


def check_answer(response):
    """Its status, headers, media type, body and problem code must all be the documented ones."""
    operation = operation_of(response.request)
    if operation is None:
        return
    promised = operation["responses"][str(response.status_code)]
    for name in promised["headers"]:
        if DOCUMENT["components"]["headers"][name].get("required"):
            assert name in response.headers
    if "content" not in promised:
        assert response.read() == b""
        return
    media_type = response.headers["content-type"].split(";")[0]
    schema = promised["content"][media_type]["schema"]
    if "$ref" in schema and media_type != "text/event-stream":
        body = json.loads(response.read())
        validator(schema["$ref"]).validate(body)
        if media_type == "application/problem+json":
            assert body["code"] in promised["x-codes"]
            assert body["status"] == response.status_code
            assert body["request_id"] == response.headers["x-request-id"]
