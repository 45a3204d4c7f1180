"""What a judge is shown: similar issues and likely files."""
