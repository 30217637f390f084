"""One student's work. Commands go in, and one read-only frame comes out."""
