"""Sentences: what does a language model expect of each group?"""
