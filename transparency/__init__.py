"""SPIRIT and CONSORT transparency reports for manuscripts."""
