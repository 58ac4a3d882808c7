"""The kinds of operator. Each comment shows one, with the event that it governs in capitals."""

from lisa_tf.events.status.stance import Operator

# Those that say whether the event happens.
IMPLIES = Operator()  # managed to OPEN
IMPLIES_NOT = Operator(negates=True)  # failed to OPEN
CAUSES = Operator(outer_negation="unknown")  # forced it to OPEN
REFUSES = Operator(negates=True, outer_negation="unknown")  # refused to OPEN
PREVENTS = Operator(
    negates=True, outer_negation="unknown", in_past=IMPLIES_NOT
)  # kept from OPENING
CEASES = Operator(negates=True)  # stopped OPENING
USES = Operator(in_past=CAUSES)  # used a key to OPEN
ACCOMPANIES = Operator(outer_negation="ignored")  # was glad to OPEN
EXCLUDES = Operator(negates=True, outer_negation="ignored")  # waited instead of OPENING
PRESUPPOSES = Operator(presupposes=True)  # regrets that it OPENED
DISCOVERS = Operator(presupposes=True)  # noticed that it OPENED, but not "if you notice that"

# Those that leave it open.
FORESEES = Operator("future")  # is about to OPEN
MAY_HAPPEN = Operator("possible")  # is likely to OPEN
MAY_NOT_HAPPEN = Operator("possible", negates=True)  # is unlikely to OPEN
CONSIDERS = Operator("possible", outer_negation="ignored")  # imagine that it OPENS
GENERALIZES = Operator("possible", False, "ignored", in_past=ACCOMPANIES)  # is wrong to OPEN
IS_ABLE = Operator("possible", in_past=IMPLIES)  # is able to OPEN
IS_UNABLE = Operator("possible", negates=True, in_past=IMPLIES_NOT)  # is unable to OPEN
SUPPOSES = Operator("conditional", outer_negation="ignored")  # if it OPENS
WOULD = Operator("conditional")  # would OPEN
ASKS = Operator("asked", outer_negation="ignored")  # asked whether it OPENED

# Wishes and plans.
WANTS = Operator("wanted")  # hopes to OPEN
LIKES = Operator("wanted")  # would like to OPEN, but not the habit in "likes to"
WANTS_NOT = Operator("wanted", negates=True)  # is reluctant to OPEN
AIMS = Operator("wanted", outer_negation="ignored")  # pushed in order to OPEN
AIMS_NOT = Operator("wanted", negates=True, outer_negation="ignored")  # lest it OPEN
SETS_OUT = Operator("wanted", outer_negation="ignored", in_past=IMPLIES)  # came to OPEN
CHOOSES = Operator("wanted", in_past=IMPLIES)  # chooses to OPEN

# Rules.
REQUIRES = Operator("required")  # is required to OPEN
EXPECTS = Operator("required", outer_negation="moves")  # is supposed to OPEN
HAS_TO = Operator("required", in_past=IMPLIES)  # has to OPEN
UNDERTAKES = Operator("required", outer_negation="unknown", in_past=WANTS)  # agrees to OPEN
FORBIDS = Operator("required", negates=True)  # is prohibited from OPENING
ALLOWS = Operator("allowed")  # is allowed to OPEN
EXEMPTS = Operator("allowed", negates=True)  # is exempt from OPENING

# Words and beliefs.
HEARSAY = Operator(reports=True, outer_negation="unknown")  # we heard that it OPENED
SAYS = Operator(reports=True, has_source=True, outer_negation="unknown", of_writer=CAUSES)
OPINES = Operator(reports=True)  # I think that it OPENED; it seems to OPEN
BELIEVES = Operator(reports=True, has_source=True, of_writer=OPINES)  # thinks that it OPENED
DENIES = Operator(negates=True, reports=True, has_source=True, of_writer=IMPLIES_NOT)
DOUBTS = Operator("possible", negates=True, reports=True, has_source=True, of_writer=MAY_NOT_HAPPEN)
FEARS = Operator("possible", False, "ignored", reports=True, has_source=True, of_writer=CONSIDERS)
PREDICTS = Operator("future", reports=True, has_source=True, of_writer=FORESEES)  # expects to OPEN
