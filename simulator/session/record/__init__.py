"""The record: a workspace as JSON, whole. docs/scenario.md describes the format."""
