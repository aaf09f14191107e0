from hypothesis import settings

# Property tests are seeded and quick, so that a red run can be repeated.
settings.register_profile("tocsin", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("tocsin")
