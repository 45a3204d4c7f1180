"""GitHub: the reader, the writer, and their transport."""
