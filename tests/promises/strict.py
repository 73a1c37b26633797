"""A client generated from the released document, which throws on whatever that does not name."""

import json
import re
from functools import cache

import jsonschema_rs

from tests.api.client import Api
from tests.promises.interface import RELEASED

DOCUMENT = json.loads(RELEASED.read_text("utf-8"))["http"]


@cache
def _validator(reference):
    schema = {"$ref": reference, "components": DOCUMENT["components"]}
    return jsonschema_rs.Draft202012Validator(schema)


def as_released(shape, value):
    _validator(f"#/components/schemas/{shape}").validate(value)
    return value


class StrictApi(Api):
    """Holds each answer to the released document too."""

    def __init__(self, url):
        super().__init__(url)
        self.event_hooks["response"].append(self._check)

    def _check(self, response):
        request = response.request
        [operation] = (
            methods[request.method.lower()]
            for path, methods in DOCUMENT["paths"].items()
            if re.fullmatch(re.sub("{.*?}", "[^/]+", path), request.url.path)
        )
        promised = operation["responses"][str(response.status_code)]
        if "content" in promised:
            media_type = response.headers["content-type"].split(";")[0]
            if reference := promised["content"][media_type].get("schema", {}).get("$ref"):
                _validator(reference).validate(json.loads(response.read()))
