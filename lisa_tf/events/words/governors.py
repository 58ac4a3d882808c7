"""The verbs, adjectives and nouns that govern a clause or an infinitive.

An entry is a lemma or a word as written, and may end in the particle or preposition that goes with
it. A noun also counts as its verb, if their roleset is the same. The lists of verbs that presuppose
or deny their clause draw on MegaVeridicality (White and Rawlins 2018).
"""

from lisa_tf.events.words import operators as op
from lisa_tf.events.words import word_set, word_table

# These presuppose the cause of a feeling: "was shocked that", "it annoys me that".
_FEELINGS = """aggravate alarm amaze amuse anger annoy appall astonish astound baffle bother bug
    comfort delight depress devastate disappoint disgust dishearten dismay displease dissatisfy
    distress disturb elate embarrass enrage excite fascinate flatter frustrate gratify grieve
    hearten honor horrify humble impress infuriate intrigue irk irritate miff mortify mystify
    offend outrage overwhelm pain perplex please puzzle relieve sadden shock sicken startle stun
    surprise thrill touch trouble unnerve upset vex agitate anguish befuddle bewilder boggle console
    daze demoralize disconcert disgruntle disillusion embitter enthral enthrall exasperate
    exhilarate floor fluster freak_out gall gladden incense insult madden nonplus petrify revolt
    spook stupefy traumatize unsettle"""
# So do these adjectives, and those that judge: "is glad that", "it is odd that".
_MOODS = """overjoyed ecstatic glad happy unhappy sorry sad proud lucky unlucky fortunate grateful
    thankful angry mad furious livid bitter jealous ashamed unaware conscious mindful oblivious"""
_JUDGEMENTS = """good great nice fine cool bad awful terrible horrible wonderful lovely fantastic
    excellent brilliant odd strange weird funny ironic curious interesting remarkable notable
    noteworthy significant striking surprising amazing incredible unbelievable astonishing shocking
    ridiculous absurd crazy outrageous disgraceful shameful unacceptable unfortunate regrettable
    tragic annoying frustrating disappointing worrying encouraging fair unfair rude natural
    wrong unusual understandable typical telling convenient handy"""

# "said that it OPENED". Any other verb says, and any other noun or adjective is hearsay.
OF_A_CLAUSE = word_table(
    {
        op.PRESUPPOSES: f"""regret forget remember recall understand comprehend appreciate resent
            love like hate dislike detest despise enjoy relish marvel rejoice care mind matter
            ignore overlook conceal hide apologize apologise forgive lament gloat envy mourn deplore
            celebrate thank help suck no_wonder fact reason way time day moment shame pity surprise
            news knowledge reminder realization irony coincidence {_FEELINGS} loathe bemoan rue
            disregard recollect rediscover uncover grasp awareness discovery bonus {_MOODS}
            {_JUDGEMENTS}""",
        op.CAUSES: """prove show demonstrate reveal establish find see mean ensure make_sure verify
            follow entail clear obvious evident plain apparent proof result insure ascertain detect
            document undeniable indisputable""",
        op.IMPLIES: """be true case happen turn_out transpire remain truth problem point thing let
            make have get correct""",
        op.IMPLIES_NOT: """false untrue myth lie misconception fallacy falsehood nonsense fiction
            illusion delusion incorrect""",
        op.REFUSES: "pretend feign fake fabricate disprove",
        op.SAYS: """say claim state tell write report announce add explain note argue allege insist
            maintain contend assert admit acknowledge concede confess confirm disclose testify swear
            warn complain reply respond answer declare conclude estimate suggest indicate imply
            mention observe remark stress emphasize emphasise point_out boast agree promise assure
            inform notify remind convince persuade whisper shout cry mutter murmur exclaim tweet
            recount comment sure certain confident convinced adamant positive rule accept reasoned
            guarantee warrant represent certify attest affirm proclaim reiterate repeat retort
            protest object grumble brag confide hint insinuate make_out post reassure advise snap
            yell scream""",
        op.BELIEVES: """think believe feel reckon figure guess suspect suppose presume consider
            trust bet hold belief view opinion impression surmise infer deduce sense judge""",
        op.OPINES: "seem appear look sound",
        op.HEARSAY: "hear read gather overhear rumor rumour word story be_understood",
        op.DENIES: "deny dispute refute reject contest disagree dismiss disbelieve retract",
        op.DOUBTS: "doubt doubtful skeptical sceptical unconvinced dubious questionable debatable",
        op.FEARS: """hypothesize hypothesise speculate fear worry afraid scared concerned anxious
            nervous concern dread conjecture theorize theorise posit postulate worried fearful
            frightened terrified suspicious""",
        op.PREDICTS: """expect predict forecast anticipate foresee project prophesy foretell
            inevitable""",
        op.MAY_HAPPEN: """likely possible probable conceivable plausible chance possibility
            probability likelihood odds evidence sign indication arguable feasible credible
            prospect""",
        op.MAY_NOT_HAPPEN: "unlikely improbable impossible inconceivable rule_out",
        op.CONSIDERS: """imagine dream fantasize envision picture idea notion theory hypothesis risk
            danger unclear uncertain unsure envisage daydream hallucinate visualize joke jest quip
            rare""",
        op.SUPPOSES: "assume assuming supposing provided providing assumption",
        op.WANTS: """hope wish pray want prefer hopeful intend desire optimistic keen eager
            desirable preferable advisable""",
        op.AIMS: "recommend propose urge request ask_that beg",
        op.REQUIRES: """require demand order mandate stipulate decree essential necessary imperative
            vital crucial important critical mandatory compulsory""",
        op.ASKS: "ask wonder inquire enquire question query",
        op.DISCOVERS: """know realize realise notice discover learn find_out figure_out recognize
            recognise spot aware""",
    }
)

# Said of a report, these deny what it reports: "the news that it OPENED proved wrong".
UNTRUE = word_set(
    """false untrue wrong incorrect mistaken erroneous inaccurate unfounded baseless groundless
    bogus fake spurious myth lie hoax fabrication fiction nonsense misconception fallacy"""
)
TURNING_OUT = word_set("turn prove seem appear")

SEEMING = word_set("seem appear look sound feel be")  # "It looks like it OPENED."

# "Please note that" is the writer's way to state something.
POINTING = word_set("note mention stress emphasize emphasise add point")

# These leave open a clause that starts with "who", "what" or "how". Others presuppose it.
ASKING = word_set(
    """ask wonder inquire enquire question query investigate examine explore debate discuss decide
    determine check guess unclear uncertain unsure curious depend"""
)

# "hopes to OPEN", "wants it OPENED". Any other verb wants.
OF_AN_INFINITIVE = word_table(
    {
        op.IMPLIES: """manage dare bother remember happen get come begin start continue proceed
            go_on turn_out prove tend care trouble hasten deign condescend see_fit grow serve let
            live first last next only quick slow courage nerve audacity cheek temerity misfortune
            fortune luck habit tendency sense foresight decency""",
        op.CAUSES: """force compel cause make help lead drive coerce persuade convince induce prompt
            inspire provoke trick show find know see observe bribe manipulate mislead shame impel
            spur""",
        op.IMPLIES_NOT: "fail forget neglect omit failure",
        op.REFUSES: "refuse decline pretend refusal",
        op.CEASES: "cease",
        op.ACCOMPANIES: f"""glad sorry sad proud lucky fortunate grateful nice great kind wonderful
            lovely pleasure honour privilege regret {_FEELINGS}""",
        op.FORESEES: """about set due bound poised schedule slate destined sure certain going gon
            on_track tip""",
        op.PREDICTS: "expect predict forecast project promise pledge vow swear",
        op.MAY_HAPPEN: """likely apt prone possible stand potential way capacity ability afford
            chance opportunity capability power""",
        op.MAY_NOT_HAPPEN: "unlikely impossible inability",
        op.CONSIDERS: """hard difficult tough tricky threaten threat learn teach tempt make_sense
            no_sense more_sense imagine fear""",
        op.OPINES: "seem appear",
        op.IS_ABLE: "able enable easy",
        op.IS_UNABLE: "unable powerless",
        op.SAYS: "claim report allege say state declare profess purport estimate rumor rumour",
        op.BELIEVES: "believe think consider suspect presume deem assume understand",
        op.WANTS: """want wan wish hope plan intend mean aim try attempt seek strive endeavor
            endeavour struggle decide resolve offer propose prepare long eager keen willing ready
            anxious determined ask urge beg invite encourage advise recommend request remind warn
            call appeal pressure bid campaign push move design effort wait suggest set_out desire
            ambition aspire aspiration plot conspire desperate inclined willingness vote apply
            petition lobby""",
        op.WANTS_NOT: """reluctant unwilling loath hesitate hesitant afraid scared hate reluctance
            unwillingness""",
        op.CHOOSES: "choose opt elect",
        op.REQUIRES: """require oblige obligate need order command instruct direct tell mandate
            demand insist necessary essential important vital crucial imperative mandatory
            compulsory obligatory duty obligation responsibility requirement responsible liable
            sentence""",
        op.EXPECTS: "supposed ought",
        op.UNDERTAKES: "agree undertake covenant commit",
        op.FORBIDS: "forbid prohibit ban illegal unlawful offence offense crime",
        op.ALLOWS: """lets allow permit authorize authorise entitle license empower free welcome
            eligible permissible legal lawful okay ok fine acceptable permission authority
            entitlement licence freedom liberty option discretion""",
        op.EXEMPTS: "unnecessary optional needless",
        op.GENERALIZES: """happy content good fun right wrong stupid foolish silly rude smart wise
            brave interesting""",
        op.LIKES: "like love prefer",
    }
)

# One who went or called in order to do one of the errands has done it.
GOING_OR_CALLING = word_set(
    """go come return travel drive fly walk run stop drop arrive call phone ring write email contact
    meet gather stay visit move bring take"""
)
ERRANDS = word_set(
    """see visit attend watch look check say tell ask let inform complain thank explain report
    discuss talk speak confirm celebrate greet work live have enquire inquire"""
)

# What these allow, they make possible.
MEANS = word_set(
    """this which it tool method approach technique technology feature design model system software
    app device data framework architecture algorithm mechanism process page site"""
)

# What these mean after "cannot", by the form of the verb below: "can't stop LAUGHING".
AFTER_CANNOT = {
    ("believe", "finite"): op.PRESUPPOSES,
    ("stop", "gerund"): op.IMPLIES,
    ("resist", "gerund"): op.IMPLIES,
    ("help", "gerund"): op.IMPLIES,
    ("help", "bare"): op.IMPLIES,
    ("wait", "infinitive"): op.WANTS,
}
# What one of these comes "before" may never have happened: "died before FINISHING it".
FORESTALLING = word_set(
    """die kill stop halt catch arrest intercept defuse destroy prevent rescue save escape flee
    cancel abandon withdraw collapse expire interrupt"""
)

NEEDED = word_set("needed necessary essential important vital crucial")
TRYING = word_set("try attempt seek endeavor endeavour purport")
THINGS_SAID = word_set(
    """request offer claim allegation accusation report proposal invitation suggestion charge demand
    appeal application bid call complaint criticism rumor rumour"""
)

# A noun that governs an event is true or false with these verbs: "does not have the right to".
HOLDING = word_set(
    """have hold reserve retain give grant get gain obtain receive make take accept assume bear show
    see find offer provide be"""
)
LOSING = word_set("waive lose forfeit lack relinquish surrender deny refuse give_up")
# An event is as real as these verbs of which it is the subject: "the sale did not take place".
OCCURRING = word_set(
    """happen occur take begin start hold follow materialize come proceed be exist go_ahead
    come_about"""
)
# The event that the subject of these names does not come about: "the merger fell through".
MISCARRYING = word_set("fail fall_through fall_apart founder fizzle fizzle_out miscarry")
DEALS = word_set(
    """sale purchase merger takeover acquisition buyout deal agreement settlement transfer payment
    delivery booking move appointment rescue bailout"""
)
# What one of these plans contains is still only wanted: "the bill provides for the sale".
PLANS = word_set("plan proposal budget bill draft blueprint manifesto strategy agenda offer bid")
CONTAINING = word_set(
    "include involve cover entail comprise contain feature envisage envision outline provide_for"
)
# These are talked of long before they happen, and often never do.
PROJECTS = DEALS | word_set(
    """construction demolition expansion extension renovation redevelopment closure launch listing
    flotation increase cut investment relocation release extradition"""
)
