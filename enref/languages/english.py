"""English word lists, with the spellings that people use in chat."""

from typing import TypeVar

from enref.conversation import Gender
from enref.languages.lexicon import Lexicon, Pronoun

_T = TypeVar("_T")


def _each(words: str, value: _T) -> dict[str, _T]:
    return dict.fromkeys(words.split(), value)


_PRONOUNS = {
    **_each("i me my mine myself im ive", Pronoun(1, plural=False)),
    **_each("we us our ours ourselves", Pronoun(1, plural=True)),
    **_each("you your yours u ur youre", Pronoun(2, plural=None)),
    **_each("yourself", Pronoun(2, plural=False)),
    **_each("yourselves yall", Pronoun(2, plural=True)),
    **_each("he him his himself hes", Pronoun(3, plural=False, gender="male")),
    **_each("she her hers herself shes", Pronoun(3, plural=False, gender="female")),
    **_each("they them their theirs themselves theyre", Pronoun(3, plural=True)),
}

_NOUNS_BY_GENDER: dict[Gender, str] = {
    "female": """mom mum mommy mother mama sister sis daughter aunt auntie niece grandma granny
        grandmother granddaughter wife girlfriend gf fiancee stepmom bride woman lady girl""",
    "male": """dad daddy father papa pops brother bro son uncle nephew grandpa grandfather
        grandson husband hubby boyfriend bf fiance stepdad groom man guy boy dude""",
    "unknown": """cousin friend boss manager neighbor neighbour roommate coworker colleague
        teacher professor doctor partner baby kid child parent sibling coach client""",
}

ENGLISH = Lexicon(
    pronouns=_PRONOUNS,
    person_nouns={w: gender for gender, ws in _NOUNS_BY_GENDER.items() for w in ws.split()},
    group_nouns=frozenset(
        """parents grandparents family friends kids children siblings brothers sisters cousins
        sons daughters guys girls boys folks people everyone everybody team coworkers
        colleagues neighbors neighbours roommates relatives students""".split()
    ),
    place_nouns=frozenset(
        """home house apartment place office school college university restaurant cafe bar
        club park beach lake mall store shop market gym hospital hotel airport station theater
        theatre cinema museum library zoo church stadium city town downtown""".split()
    ),
    place_adverbs=frozenset({"there", "here"}),
    stop_words=frozenset(_PRONOUNS)
    | frozenset(
        """a an the and or but so if as of to in on at for with about from by up out is are was
        were be been am do does did have has had will would can could should not no yes it its
        this that these those what when where who how there here s t m d ll re ve""".split()
    ),
)
