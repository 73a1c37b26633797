"""`python -m drey.api.document > openapi/openapi.json` renews the committed document."""

import sys

from drey.api.app import create_app
from drey.api.document.config import document
from drey.api.settings import ApiSettings
from drey.domain.table.local import LOCAL_KEY
from drey.store.settings import StoreSettings

sys.stdout.buffer.write(document(create_app(StoreSettings(), ApiSettings(), LOCAL_KEY)))
