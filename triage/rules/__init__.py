"""What is due and what is written. No I/O happens here."""
