"""The one validated description of an experiment, as files, links and lessons hold it."""
