"""Locks, backups and transactions, which keep a folder whole whatever fails."""
