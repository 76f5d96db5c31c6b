from plomada.features.occupations.mentions.finder import find_all


def find(text, language, **options):
    return find_all([text], language, **options)[0]
