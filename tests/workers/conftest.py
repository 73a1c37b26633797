from tests.store.fixtures import *  # noqa: F403
from tests.workers.bench import *  # noqa: F403
