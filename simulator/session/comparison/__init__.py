"""Other runs beside the student's own: pins and races, and their names."""
