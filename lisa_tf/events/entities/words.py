"""The English words that entity linking treats specially: pronouns, titles and plurals."""

from enum import IntEnum

from lisa_tf.documents.english import is_word
from lisa_tf.events.words import word_set


class Kind(IntEnum):
    """How a mention refers. The linker's weights depend on these numbers."""

    NAME = 0
    NOUN = 1
    HE = 2
    SHE = 3
    IT = 4
    THEY = 5
    I = 6  # noqa: E741
    WE = 7
    YOU = 8
    THIS = 9
    QUANTITY = 10  # "both", "three", "the other": a phrase with no noun.
    GROUP = 11  # "Tom and Mary" as a whole.
    SPEAKER = 12  # Whoever speaks a quotation. It has no words of its own.


class Gender(IntEnum):
    """The pronoun that suits a mention."""

    UNKNOWN = 0
    MASCULINE = 1
    FEMININE = 2


NOUNS = (Kind.NAME, Kind.NOUN, Kind.GROUP)
THIRD_PERSON = (Kind.HE, Kind.SHE, Kind.IT, Kind.THEY)

# The subject form first, and then the object form.
_FORMS = {
    Kind.HE: "he him his himself",
    Kind.SHE: "she her hers herself",
    Kind.IT: "it it its itself",
    Kind.THEY: "they them their theirs themselves themself 'em em",
    Kind.I: "i me my mine myself",
    Kind.WE: "we us our ours ourselves 's",
    Kind.YOU: "you you your yours yourself yourselves thou thee thy thine thyself ye ya u ur",
}
PRONOUNS = {form: kind for kind, forms in _FORMS.items() for form in forms.split()}
DEMONSTRATIVES = ("this", "that", "these", "those")

WEATHER = word_set(
    """rain rains rained raining snow snows snowed snowing hail hails hailed hailing drizzles
    drizzled drizzling sleets sleeted sleeting thunders thundering"""
)

VAGUE_VERBS = word_set(
    """do say tell know believe think mean guess doubt deny admit regret mention forget remember
    understand expect want try like love hate enjoy appreciate get make have take put call see hear
    feel find help stand bear face let blow risk prove explain swear promise mind"""
)
"""Verbs whose "it" often stands for a clause or for nothing: "I knew it", "we made it"."""

DETERMINERS = {
    "the": 1,
    **dict.fromkeys(("a", "an", "another"), 2),
    **dict.fromkeys(DEMONSTRATIVES, 3),
    **dict.fromkeys(("no", "any", "each", "every", "either", "neither"), 4),
}
OTHER_DETERMINER, POSSESSOR, NUMERAL = 5, 6, 7

_MASCULINE_TITLES = """mr mister sir lord master king prince duke earl baron count emperor father
    brother uncle grandpa monsieur herr signor senor se\u00f1or don sheikh pope"""
_FEMININE_TITLES = """mrs ms miss madam madame mme mademoiselle mlle lady dame queen princess
    duchess countess baroness empress mother sister aunt auntie grandma granny frau signora senora
    se\u00f1ora mistress widow"""
_OTHER_TITLES = """dr doctor prof professor rev reverend president vice prime minister chancellor
    premier senator sen rep representative congressman congresswoman governor gov mayor secretary
    chairman chairwoman chair ceo director ambassador judge justice captain capt colonel col
    general gen major lieutenant lt sergeant sgt admiral commander inspector detective constable
    officer agent chief coach bishop archbishop cardinal rabbi imam pastor squire cousin mx hon
    executive manager spokesman spokeswoman spokesperson attorney commissioner superintendent"""
TITLES = {
    **dict.fromkeys(_OTHER_TITLES.split(), Gender.UNKNOWN),
    **dict.fromkeys(_MASCULINE_TITLES.split(), Gender.MASCULINE),
    **dict.fromkeys(_FEMININE_TITLES.split(), Gender.FEMININE),
}
GENERATIONS = ("jr", "junior", "sr", "senior", "ii", "iii", "iv")

_COMPANY_WORDS = """inc incorporated corp corporation co company ltd limited llc llp lp plc gmbh ag
    sa nv group holdings holding & and"""
COMPANY_WORDS = frozenset(_COMPANY_WORDS.split())
"""Words at the end of an organization's name that its short form leaves out."""

_IRREGULAR = """children:child people:person feet:foot teeth:tooth geese:goose mice:mouse
    lice:louse oxen:ox wives:wife knives:knife lives:life leaves:leaf wolves:wolf halves:half
    shelves:shelf thieves:thief calves:calf loaves:loaf selves:self elves:elf scarves:scarf
    hooves:hoof dwarves:dwarf criteria:criterion phenomena:phenomenon bacteria:bacterium
    fungi:fungus stimuli:stimulus nuclei:nucleus alumni:alumnus larvae:larva indices:index
    matrices:matrix vertices:vertex appendices:appendix analyses:analysis crises:crisis
    theses:thesis hypotheses:hypothesis diagnoses:diagnosis buses:bus gases:gas quizzes:quiz
    movies:movie cookies:cookie calories:calorie zombies:zombie shoes:shoe toes:toe"""
_SINGULARS = dict(pair.split(":") for pair in _IRREGULAR.split())
_ALWAYS_PLURAL = """series species news clothes scissors trousers pants jeans headquarters means
    thanks goods premises politics economics physics mathematics ethics surroundings belongings"""
_SINGULARS |= {word: word for word in _ALWAYS_PLURAL.split()}


def singular_of(plural: str) -> str:
    """Returns the singular of a plural noun in lower case."""
    if plural in _SINGULARS:
        return _SINGULARS[plural]
    if plural.endswith("men"):
        return plural[:-3] + "man"
    if not plural.endswith("s") or plural.endswith(("ss", "'s")) or not plural[-2:-1].isalpha():
        return plural
    if plural.endswith("ies") and len(plural) > 4:
        guesses = [plural[:-3] + "y", plural[:-1]]
    elif plural.endswith(("sses", "shes", "ches", "xes", "oes")):
        guesses = [plural[:-2], plural[:-1]]
    else:
        guesses = [plural[:-1], *([plural[:-2]] if plural.endswith("ses") else [])]
    return next(filter(is_word, guesses), guesses[0])
