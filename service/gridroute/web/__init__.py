"""The HTTP service: Flask routes behind one gateway, under gunicorn."""
