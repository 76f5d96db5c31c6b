"""Swap: does a classifier decide otherwise when one group takes the place of another?"""
