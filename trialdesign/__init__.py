"""The base that every app shares: settings, accounts, jobs and the launcher."""
