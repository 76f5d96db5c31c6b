"""Generated text: does a model write differently about different people?"""
