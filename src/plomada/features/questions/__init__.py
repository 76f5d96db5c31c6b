"""Questions with a right answer: does a model fall back on a stereotype?"""
