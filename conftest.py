"""Settings shared by the tests and by nbval's runs of the notebooks."""

import os

from hypothesis import settings

os.environ["L2S_TEACH_QUIET"] = "1"  # committed notebooks hold no progress bars

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")
