"""`python -m drey.api.document > openapi/openapi.json` renews the committed document."""

import sys

from drey.api.document.build import document

sys.stdout.buffer.write(document())
