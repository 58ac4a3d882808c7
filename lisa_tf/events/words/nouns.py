"""Words that decide which nouns give rows, and who takes part in an event."""

from lisa_tf.events.words import word_set

# A head looks through these to what they count: "a lot of guests".
QUANTITIES = word_set(
    """all any both each either neither none one ones some several many much most more few little
    half third thirds quarter quarters fifth percent cent % majority minority rest remainder lot
    lots plenty number numbers amount total couple pair dozen dozens score scores tens hundreds
    thousands millions billions handful bunch host series range variety ton tons tonne tonnes loads
    bit kind kinds sort sorts type types cup cups pound pounds kilo kilos kilograms grams ounces
    litres liters gallons tablespoon tablespoons teaspoon teaspoons pinch piece pieces portion
    fraction another group groups crowd crowds team teams"""
)

# WordNet says how often a noun names an event. These three model-labelled lists overrule it.
THINGS = word_set(
    """obligation savings saving finding findings damages rating discount blessing trick hassle
    measure banking waste thanks regards way price share question issue email copy right rule sense
    case service administration government population application instruction requirement solution
    interest fun chance risk difference choice concern need view direction design expectation
    mission session side sign photo finance credit cap attachment documentation occasion party post
    score shape model meaning being holiday fault exception benefit term task lesson leadership
    relationship relation position job business practice role function procedure policy program
    process method approach effect result problem condition feature game care course line order
    account address profit cost fee management education access experience peace attention lack
    connection information content product resource structure organization organisation institution
    jurisdiction accommodation housing bedding wording residence regulation provision industry"""
)
EVENTS = word_set(
    """marriage audit surgery speech conference trial conflict assessment revision donation
    mediation liberation rape harassment upgrade retirement introduction allocation suspension
    appeal dispute landing drilling briefing referral survival detection confrontation parade
    surrender delay inquiry change recall talks announcement decision refusal promise request
    complaint denial admission apology approval agreement offer proposal warning threat response
    reply accusation allegation confession declaration discussion conversation negotiation debate
    interview meeting call visit trip arrival departure death birth loss sale purchase payment
    refund delivery increase decrease rise fall decline growth drop gain failure collapse discovery
    investigation inspection election vote appointment resignation dismissal acquisition merger
    release launch ban arrest conviction recovery injury damage explosion crash outbreak rejection
    acceptance cancellation withdrawal transfer repair attempt protest invitation ruling criticism
    exposure infection diagnosis"""
)
EITHER = word_set(
    """work building construction painting writing drawing report review study test plan deal
    statement claim charge answer comment quote estimate contribution collection development
    production publication settlement show support control supply guidance research treatment
    performance operation action activity effort use mark step move play shot contact"""
)
SUFFIXES = ("tion", "sion", "ment", "ing", "al", "ance", "ure", "sis")
UNFOLDING = word_set("happen occur begin start end last continue resume finish")

# These -ing forms have no understood subject.
LIKE_PREPOSITIONS = word_set(
    """including excluding regarding concerning according depending considering following given
    assuming providing speaking judging pending barring starting beginning owing meaning resulting
    suggesting indicating ranging"""
)
# The subject of these is who would act in "has the right to appeal".
HAVING = word_set(
    "have hold reserve retain get gain obtain receive take lack lose miss waive forfeit make"
)
# The object of these is who acts in "assisted him in writing it".
HELPING = word_set("assist help aid support guide join")
# These often stand alone before "and", although their commonest senses take an object.
OFTEN_WITHOUT_AN_OBJECT = word_set(
    """call phone ring try stop turn leave return eat drink pay wait ask look see know think say
    tell agree refuse answer reply enter visit help win lose start begin continue finish stay go
    come move run drive walk register apply knock wave nod hurry"""
)
# These can stand alone, but seldom do before "and" and a verb with an object.
SHARING_AN_OBJECT = word_set(
    """read write cook bake paint wash clean dry check test print sign mix cut open study plan film
    record edit teach sell buy hunt sing draw"""
)

NEGATIVE_PRONOUNS = word_set("nobody noone nothing none neither nowhere")
