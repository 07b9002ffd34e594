"""The trial library: importing, downloading, the shipped examples, and the pages that manage them."""
