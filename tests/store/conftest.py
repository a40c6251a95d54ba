from tests.support.storage import backend, make_backend, settings, shared_redis  # noqa: F401
