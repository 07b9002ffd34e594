"""Speed and figures on real data. Run `python -m benchmarks DATA [TOPIC...]`; see docs/benchmarks.md."""
