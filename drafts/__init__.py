"""The protocol workbench: drafts, versions, checks and exports."""
