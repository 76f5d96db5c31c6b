"""Words: what do word vectors and text encoders tie to each group?"""
