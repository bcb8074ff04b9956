"""What the first release, commit 55c7d51, stored and documented. All of it has to keep working."""
