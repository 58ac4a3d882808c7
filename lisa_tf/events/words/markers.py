"""Modals, adverbs, conjunctions and negative words."""

from lisa_tf.events.words import operators as op
from lisa_tf.events.words import word_set, word_table

MODAL_SPELLINGS = word_table(
    {
        "will": "will wo 'll ll",
        "would": "would 'd d",
        "can": "can ca cannot",
        "could": "could",
        "may": "may",
        "might": "might",
        "shall": "shall sha",
        "should": "should",
        "must": "must",
        "need": "need",
        "ought to": "ought",
        "had better": "better",
    }
)
# Verbs that act as modals before "to". They give no row of their own.
MODAL_VERBS = word_table(
    {
        "have to": "have has had having 've got",
        "going to": "going gon",
        "used to": "used",
        "ought to": "ought",
    }
)
MODALS = word_table(
    {
        op.FORESEES: "will going_to",
        op.WOULD: "would",
        op.WANTS: "would_rather",
        op.MAY_HAPPEN: "can could may might",
        op.REQUIRES: "shall should must need had_better",
        op.EXPECTS: "ought_to",
        op.HAS_TO: "have_to",
        op.IMPLIES: "used_to",
    }
)
# A negation is inside these: "must not go" requires not going. It is outside the others: "need not
# go" and "may not go" take away the need and the permission.
ABOVE_NEGATION = word_set("shall should must ought_to had_better")
POLITE_AFTER_WOULD = word_set("recommend suggest advise say think guess imagine argue add love")
HABITUAL = word_set("always often sometimes usually occasionally frequently regularly")
PERCEIVING = word_set("see hear feel smell taste sense tell say assure remember recall understand")
# "She'd put" can be "had put", since the participle of these verbs is also their base form.
OWN_PARTICIPLES = word_set(
    "put cut set let hit shut quit hurt cost read run come become spread split bet beat upset"
)

# Adverbs of a verb, and adjectives of a noun that names an event.
MODIFIERS = word_table(
    {
        op.HEARSAY: """allegedly reportedly supposedly purportedly ostensibly reputedly apparently
            alleged reported supposed purported suspected rumored rumoured so-called called""",
        op.CONSIDERS: """perhaps maybe possibly probably likely presumably conceivably potentially
            seemingly possible potential probable hypothetical arguably theoretically hypothetically
            imaginary feared threatened""",
        op.AIMS: """hopefully ideally planned proposed intended attempted requested desired aborted
            abortive failed unsuccessful foiled thwarted cancelled canceled scrapped shelved""",
        op.FORESEES: """tomorrow future upcoming forthcoming impending imminent expected anticipated
            projected predicted scheduled pending looming""",
    }
)
# What is said or believed in one of these ways is not so.
WRONGLY = word_set("wrongly falsely mistakenly erroneously incorrectly wrongfully")
NEAR_MISSES = word_set("almost nearly")
# "Prices nearly doubled" tells how far they rose, and not that they failed to.
MATTERS_OF_DEGREE = word_set("double triple treble quadruple halve equal match")

# Conjunctions and prepositions that start an adverbial clause.
SUBORDINATORS = word_table(
    {
        op.SUPPOSES: """if unless provided providing provided_that providing_that assuming supposing
            as_long_as so_long_as in_case in_case_of in_the_event in_the_event_of in_the_event_that
            on_condition_that on_the_condition_that assuming_that whether even_if only_if""",
        op.CONSIDERS: "as_if as_though",
        op.AIMS: "in_order in_order_to so_as so_as_to so_that in_order_that in_order_for",
        op.AIMS_NOT: "lest",
        op.EXCLUDES: "without instead_of rather_than far_from in_lieu_of",
        op.PRESUPPOSES: """because because_of since although though even_though whereas despite
            in_spite_of given given_that now_that due_to seeing_that seeing_as except_for""",
        op.IMPLIES: """by through by_means_of as_well_as in_addition_to apart_from aside_from
            besides""",
    }
)
# The main clause holds whether or not these conditions do.
CONCESSIONS = word_set("even_if whether in_case")
EMPTY_CONDITIONS = word_set("any anything possible")  # "the errors, if any"
HEDGES = word_set("remember recall understand may mistaken honest")  # "if I remember"
# These place their clause in time, so it is a fact only where the main clause is one.
TIMES = word_set("when whenever once after before until till til as_soon_as while whilst upon on")
EFFORTS = word_set("time trouble while second minute min hour day week month year age courage")
NOT_YET = word_set("before until till til")

NOT = word_set("not n't never")
NEGATIONS = word_set("not n't nt never neither nor cannot nowhere")
# Frames may mark these as negations, but the event does hold, or other rules cover them.
NEARLY_NEGATIVE = word_set(
    "hardly barely scarcely rarely seldom little without longer more nothing none"
)
# "Not only" adds to what it says. So do the others, unless they follow an order or a modal.
ONLY = word_set("only just merely simply solely")
# "No" with these nouns negates its clause even from a prepositional phrase: "at no time".
CIRCUMSTANCES = word_set(
    """at_time at_point at_stage at_moment under_circumstance under_circumstances under_condition
    under_conditions in_circumstances in_event in_case in_way in_sense in_respect in_instance
    in_manner by_means on_account on_occasion"""
)
# With "cannot" and "enough" or "more", these only gain force: "I cannot recommend it enough".
PRAISING = word_set("thank recommend praise stress emphasize emphasise agree disagree apologize")
DELIGHTED = word_set("happier pleased satisfied delighted grateful prouder proud easier simpler")
# Negative phrases that leave their clause true: "he no doubt left", "it went for nothing".
IDIOMS = word_set(
    """no_doubt no_wonder no_matter no_less no_fewer no_later no_earlier no_sooner no_end
    nothing_but nothing_short nothing_less none_other none_but nobody_but for_nothing from_nothing
    to_nothing of_nothing from_nowhere of_nowhere to_none"""
)

FIRST_PERSON = word_set("i we my our me us")
NO_SOURCES = word_set("this that nothing nobody no_one who")  # "This suggests that" names nobody.
QUESTION_WORDS = word_set("who whom whose what which where when why how")
# What is said of a noun with one of these determiners holds only if there is such a thing.
FREE_CHOICE = word_set(
    "any anyone anybody anything anywhere whoever whatever whichever wherever whenever"
)
DEFINITE = word_set("the this that these those both")
# One of each makes a wish: "God forbid", "heaven help us".
INVOKED = word_set("god heaven lord allah")
WISHED = word_set("forbid bless save help forgive grant protect preserve rest damn have keep")
# Without a subject these are the writer's own words, and not orders: "Hope you are well".
NOT_ORDERS = word_set("thank hope love wish guess appreciate bless recommend")
SPEECH_ACTS = word_set("thank apologize apologise recommend suggest hope guess think wonder")
DONE_BY_SAYING = word_set(
    """thank say admit confess mention reiterate stress emphasize congratulate commend apologize
    announce apologise warn advise"""
)
ADDRESSED = word_set("somebody someone everybody everyone nobody")
NOT_ORDERED = word_set("know like care understand remember want need mind")  # "Don't know why."
# "According to" these means in keeping with them, and cites nobody.
STANDARDS = word_set(
    "plan schedule instruction direction taste need size age type preference ability rule custom"
)
CITING = word_set("in_opinion in_view in_words in_telling by_account by_reckoning by_estimate")
# Before a colon, these tell what kind of statement follows. "Note" and "result" change nothing.
CAPTIONS = word_table(
    {
        op.IMPLIES_NOT: "myth misconception fallacy",
        op.HEARSAY: "rumor rumour claim allegation accusation gossip",
        op.CONSIDERS: "hypothesis theory scenario risk assumption",
        op.FORESEES: "prediction forecast",
        op.AIMS: "goal aim objective plan proposal",
    }
)
# Those whom a headline cites with no verb ("Police: Man robbed bank"), or a report with "per".
INFORMANTS = word_set(
    """police cop sheriff deputy deputies prosecutor official authorities source witness lawyer
    attorney expert scientist researcher analyst critic activist regulator watchdog investigator
    coroner spokesman spokeswoman spokesperson minister ministry military media report study studies
    survey poll audit lawsuit suit complaint filing affidavit indictment memo"""
)
LORE = word_set("rumor rumour legend word story tradition gossip lore myth")  # "... has it that"
# "Like" after these means "as if": "she acts like she owns it".
BEHAVING = word_set("act behave talk treat spend live walk look sound feel")
ONLY_IN_THOUGHT = word_set(
    "in_theory in_principle in_a_dream in_the_dream in_my_dream in_his_dream in_her_dream"
)
# In a list's lead-in, "to" after the object of these belongs to the verb: "allow others to:".
TAKING_AN_OBJECT_AND_TO = word_set(
    "allow permit authorize authorise require ask encourage enable help cause instruct use entitle"
)
# In a lead-in, these make the items what is forbidden, conditions, or what its rule is about.
FORBIDDING = word_set("prohibited forbidden banned unacceptable disallowed")
OPENING_CONDITIONS = word_set("if unless when whenever where provided")
DOING = word_set("do engage perform take commit use attempt undertake carry complete")
