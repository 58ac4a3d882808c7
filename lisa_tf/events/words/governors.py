"""The verbs, adjectives and nouns that govern an event, by the form that the event takes.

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
    surprise thrill touch trouble unnerve upset vex"""

# "said that it OPENED". Any other verb says; any other adjective presupposes.
OF_A_CLAUSE = word_table(
    {
        op.PRESUPPOSES: f"""know realize realise regret forget remember recall notice discover learn
            find_out figure_out recognize recognise understand comprehend appreciate resent love
            like hate dislike detest despise enjoy relish marvel rejoice care mind matter ignore
            overlook conceal hide spot apologize apologise forgive lament gloat envy mourn deplore
            celebrate thank help suck no_wonder fact reason way time day moment shame pity surprise
            news knowledge reminder realization irony coincidence {_FEELINGS}""",
        op.CAUSES: """prove show demonstrate reveal establish find see mean ensure guarantee
            make_sure verify follow entail clear obvious evident plain apparent proof result""",
        op.IMPLIES: """be true case happen turn_out transpire remain truth problem point thing let
            make have get""",
        op.IMPLIES_NOT: "false untrue myth lie",
        op.REFUSES: "pretend feign fake fabricate disprove",
        op.SAYS: """say claim state tell write report announce add explain note argue allege insist
            maintain contend assert admit acknowledge concede confess confirm disclose testify swear
            warn complain reply respond answer declare conclude estimate suggest indicate imply
            mention observe remark stress emphasize emphasise point_out boast agree promise assure
            inform notify remind convince persuade whisper shout cry mutter murmur exclaim tweet
            recount comment sure certain confident convinced adamant positive rule accept""",
        op.BELIEVES: """think believe feel reckon figure guess suspect suppose presume consider
            trust bet hold belief view opinion impression""",
        op.OPINES: "seem appear look sound",
        op.HEARSAY: "hear read gather overhear rumor rumour word story",
        op.DENIES: "deny dispute refute reject contest disagree dismiss disbelieve retract",
        op.DOUBTS: "doubt doubtful skeptical sceptical unconvinced",
        op.FEARS: """hypothesize hypothesise speculate fear worry afraid scared concerned anxious
            nervous concern dread""",
        op.PREDICTS: "expect predict forecast anticipate foresee project",
        op.MAY_HAPPEN: """likely possible probable conceivable plausible chance possibility
            probability likelihood odds evidence sign indication""",
        op.MAY_NOT_HAPPEN: "unlikely improbable impossible inconceivable rule_out",
        op.CONSIDERS: """imagine dream fantasize envision picture idea notion theory hypothesis risk
            danger unclear uncertain unsure""",
        op.SUPPOSES: "assume assuming supposing provided providing assumption",
        op.WANTS: "hope wish pray want prefer hopeful intend desire",
        op.AIMS: "recommend propose urge request ask_that beg",
        op.REQUIRES: """require demand order mandate stipulate decree essential necessary imperative
            vital crucial""",
        op.ASKS: "ask wonder inquire enquire question query",
    }
)

# "Please note that" is the writer's way to state something.
POINTING = word_set("note mention stress emphasize emphasise add point")

# These leave open a clause that starts with "who", "why" or "how". Others presuppose it.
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
            inspire provoke trick show find know see observe""",
        op.IMPLIES_NOT: "fail forget neglect omit failure",
        op.REFUSES: "refuse decline pretend refusal",
        op.CEASES: "cease",
        op.ACCOMPANIES: f"""glad happy sorry sad proud lucky fortunate grateful nice good great fun
            kind wonderful lovely pleasure honour privilege right wrong stupid foolish rude smart
            wise brave regret {_FEELINGS}""",
        op.FORESEES: """about set due bound poised schedule slate destined sure certain going gon
            on_track""",
        op.PREDICTS: "expect predict forecast project promise pledge vow swear",
        op.MAY_HAPPEN: "likely apt prone possible stand potential way capacity ability afford",
        op.MAY_NOT_HAPPEN: "unlikely impossible inability",
        op.CONSIDERS: "hard difficult tough tricky threaten threat learn teach tempt",
        op.OPINES: "seem appear",
        op.IS_ABLE: "able enable easy chance opportunity",
        op.IS_UNABLE: "unable powerless",
        op.SAYS: "claim report allege say state declare profess purport estimate rumor rumour",
        op.BELIEVES: "believe think consider suspect presume deem assume understand",
        op.WANTS: """want wan wish hope like love prefer plan intend mean aim try attempt seek
            strive endeavor endeavour struggle decide resolve offer propose prepare long eager keen
            willing ready anxious determined ask urge beg invite encourage advise recommend request
            remind warn call appeal pressure bid campaign push move design effort wait suggest""",
        op.WANTS_NOT: "reluctant unwilling loath hesitate hesitant afraid scared hate",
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
    }
)

# "denied OPENING", "prevented the OPENING".
OF_A_GERUND_OR_NOUN = word_table(
    {
        op.IMPLIES: """keep continue begin start resume finish end_up wind_up go_on succeed_in
            successful_in try""",
        op.IMPLIES_NOT: """avoid escape refrain_from abstain_from resist skip miss unsuccessful_in
            forgo fail_in lack""",
        op.PREVENTS: """prevent prevent_from avert stop_from keep_from block_from hinder_from
            deter_from save_from protect_from spare_from preclude preclude_from restrain_from
            dissuade_from thwart foil disable_from exclude_from inhibit_from impede_from
            obstruct_from hamper_from shield_from suspend_from hold_from deflect_from
            distract_from""",
        op.REFUSES: """refuse cancel call_off pretend feign fake come_close_to stop_short_of
            fall_short_of""",
        op.CEASES: "stop quit cease give_up discontinue",
        op.PRESUPPOSES: """regret remember recall forget resent thank_for thanks_for apologize_for
            apologise_for sorry_for praise_for criticize_for criticise_for fine_for punish_for
            convict_of guilty_of reason_for apology_for excuse_for credit_for award_for prize_for
            conviction_for arrest_for""",
        op.SAYS: """admit admit_to confess confess_to acknowledge report allege accuse_of
            charge_with blame_for suspect_of sue_for""",
        op.DENIES: "deny",
        op.PREDICTS: "expect anticipate predict forecast foresee promise",
        op.FORESEES: "look_to schedule await verge_of brink_of",
        op.CONSIDERS: """consider contemplate imagine risk think_of think_about talk_about dream_of
            dream_about discuss delay postpone put_off fear afraid_of worry_about threaten
            possibility_of chance_of risk_of danger_of prospect_of idea_of way_of""",
        op.IS_ABLE: "capable_of enable",
        op.IS_UNABLE: "incapable_of",
        op.MAY_NOT_HAPPEN: "rule_out",
        op.WANTS: """want seek plan plan_on intend propose suggest recommend advise advocate urge
            request attempt prefer call_for ask_for hope_for push_for aim_at aim_for insist_on
            interested_in feel_like commit_to goal_of aim_of purpose_of hope_of intention_of""",
        op.WANTS_NOT: "oppose object_to discourage discourage_from advise_against warn_against",
        op.REQUIRES: "require need demand order mandate mandatory compulsory responsible_for",
        op.FORBIDS: """forbid prohibit ban bar outlaw disallow forbid_from debar_from prohibit_from
            ban_from bar_from restrict_from enjoin_from disqualify_from illegal unlawful ban_on""",
        op.ALLOWS: "allow permit authorize authorise entitle_to legal",
        op.EXEMPTS: "exempt_from excuse_from relieve_of release_from waive optional",
    }
)

OF_A_GERUND = word_table(
    {op.CAUSES: "see hear watch catch find notice", op.IMPLIES: "go come have"}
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

TRYING = word_set("try attempt seek endeavor endeavour purport")
THINGS_SAID = word_set(
    """request offer claim allegation accusation report proposal invitation suggestion charge demand
    appeal application bid call complaint criticism rumor rumour"""
)

# With a noun, these verbs speak of the whole of an event: "stopped the war" grants the war.
GERUND_ONLY = word_set(
    """stop quit cease give_up discontinue skip miss resist escape keep try report discuss delay
    postpone"""
)

# A noun that governs an event is true or false with these verbs: "does not have the right to".
HOLDING = word_set(
    """have hold reserve retain give grant get gain obtain receive make take accept assume bear show
    see find offer provide be"""
)
LOSING = word_set("waive lose forfeit lack relinquish surrender deny refuse give_up")
# An event is as real as these verbs of which it is the subject: "the sale did not take place".
OCCURRING = word_set("happen occur take begin start hold follow materialize come proceed be exist")
