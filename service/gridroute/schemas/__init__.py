"""Marshmallow schemas: JSON in, model out. They are the one source of openapi.yaml."""
