"""Work that outlasts a request: cut into chunks, stored, and run by other processes."""
