"""Names: does a model work as well whatever a person is called?"""
