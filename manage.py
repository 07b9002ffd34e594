#!/usr/bin/env python
from trialdesign.__main__ import main

main()
