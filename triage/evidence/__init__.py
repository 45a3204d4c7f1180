"""What a judge is shown: cleaned text, similar issues, likely files and their owners."""
