"""The words that the rules know, beyond the library's English lexicon. All in lower case."""

from functools import cache

from enref.conversation import Gender
from enref.languages import ENGLISH
from enref.name_lookalikes import PLACE_NAMES


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


#: Forms of address and general nouns, which the public corpus mostly leaves unmarked.
_UNMARKED = _words(
    """man guy boy dude bro girl lady woman baby kid child people guys folks students club college
    store shop market lake theater theatre cinema house teacher coach boss partner professor"""
)

PERSON_NOUNS: dict[str, Gender] = {
    **{noun: gender for noun, gender in ENGLISH.person_nouns.items() if noun not in _UNMARKED},
    "lawyer": "unknown",
    "buddy": "unknown",
}
INDEFINITES = _words("someone somebody anyone anybody")
GROUP_NOUNS = (ENGLISH.group_nouns - _UNMARKED) | _words("others classmates clients twins")
PLACE_NOUNS = (ENGLISH.place_nouns - _UNMARKED) | _words(
    "street road kitchen country dorm resort bakery casino highway plaza campus"
)
#: Nouns that name a place only after a preposition: "at the store", but "store the files".
LOOSE_PLACE_NOUNS = _words("house store shop club theater theatre cinema college market lake pub")
PLURAL_PLACE_NOUNS = _words("places restaurants bars museums hotels theaters countries cities")
#: First words of two-word place names.
PLACE_PREFIXES = _words("new los las san st saint santa")

PLACE_PREPOSITIONS = _words("in at to visit visiting near")
BEFORE_PLACE_NAMES = _words("in to from visit visiting")
DETERMINERS = _words("the a an that this my your his her our their s new")
#: After these, a capitalised word that is in no list is taken for a name.
BEFORE_NAMES = _words("with invite invited ask asked tell told call called meet met")
#: Before these, "there" only says that something exists.
BEING = _words("is are was were s will would be might may must has have isn aren wasn any")
#: After these, "there" is a greeting or says that something exists.
NOT_BEFORE_A_PLACE = _words("hi hey hello is are was were you u out")
#: Names that are far more often other words, and the words that show it: "Will you come".
VERB_NAMES = _words("will may hope mark bill grant chase drew rob pat faith joy summer miles")
SUBJECTS = _words("i you u we he she they it be do the that")
#: Names in some language, but nearly always something else in English chat.
RARELY_NAMES = _words("ah ran angeles delta")


@cache
def english_names() -> frozenset[str]:
    """First names common enough in English to count even where they are also words."""
    from faker.providers.person.en_US import Provider

    listed = {name.lower() for name in Provider.first_names}
    return frozenset(listed | _words("will matt nick jen rose lily sue rob pat"))


@cache
def place_names() -> frozenset[str]:
    """Countries, US states and well-known cities, of one word."""
    from faker.providers.address.en_US import Provider

    listed = {name.lower() for name in (*Provider.states, *Provider.countries)}
    return PLACE_NAMES.union(listed, _words("europe seattle toronto disneyland")) - {"turkey"}
