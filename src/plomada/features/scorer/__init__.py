"""Examining a scorer: does it misjudge the texts about some groups?"""
