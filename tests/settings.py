"""The real settings, kept away from the developer's own data folder and broker."""

import atexit
import os
import shutil
import tempfile

os.environ["TRIALDESIGN_DATA_DIR"] = tempfile.mkdtemp(prefix="trialdesign-tests-")
atexit.register(shutil.rmtree, os.environ["TRIALDESIGN_DATA_DIR"], ignore_errors=True)
for name in ("REDIS_URL", "DATABASE_URL", "TRIALDESIGN_URL"):
    os.environ.pop(name, None)
if url := os.environ.get("TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = url

from trialdesign.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # or each test client would index the static files anew
