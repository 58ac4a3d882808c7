"""Cues for whether "may" gives permission ("guests may park here") or doubts ("it may rain")."""

from lisa_tf.events.words import word_set

# Those to whom rules are addressed, as lemmas.
PARTIES = word_set(
    """you tenant landlord lessee lessor licensee licensor customer client user member guest visitor
    employee employer staff contractor subcontractor supplier vendor buyer seller purchaser borrower
    lender party provider subscriber holder owner applicant candidate student pupil participant
    passenger resident occupant player entrant contestant bidder recipient affiliate partner
    distributor reseller developer contributor author shareholder director trustee officer agent
    consultant insurer court tribunal arbitrator judge board committee secretary commissioner
    authority chair person minor child attendee patron driver worker volunteer voter teacher parent
    spectator competitor referee inspector operator administrator manager researcher organizer
    organiser merchant sponsor"""
)

# What rules commonly allow or forbid.
REGULATED_ACTS = word_set(
    """terminate assign sublet sublease sublicense transfer copy reproduce distribute redistribute
    modify amend disclose use access share sell resell rent lease suspend revoke cancel renew
    withdraw inspect audit enter park smoke bring keep submit appeal request elect appoint delegate
    vote attend charge deduct withhold retain remove delete refuse reject post upload download
    publish install exceed exercise waive claim borrow redeem register opt contact collect process
    store update restrict disable display print return exchange combine substitute designate
    nominate adopt issue grant impose authorize permit proceed wear carry feed monitor employ
    implement review send discontinue block deny decline revise"""
)

# What happens to someone, and so cannot be permitted.
HAPPENINGS = word_set(
    """be have seem appear become need want wish like prefer feel find notice know think believe
    remember recall wonder realize understand see hear experience suffer lose fail die fall rise
    happen occur arise result cause lead affect vary differ depend contain include involve indicate
    suggest explain reflect represent mean help improve contribute benefit get encounter face
    struggle miss forget regret expect recognize come sound look prove develop win survive rain snow
    agree disagree able predict influence injure hurt"""
)

# These are happenings too, unless a party does them: "the landlord may increase the rent".
CHANGES = word_set("end increase decrease reduce require play")

# Words of the sentence that mark it as a rule.
LEGAL_WORDS = word_set(
    """agreement contract license licence lease terms consent permission approval notice discretion
    written hereunder herein hereby thereof pursuant section clause provided policy authorized prior
    premises law freely applicable eligible accordance notwithstanding foregoing jurisdiction breach
    termination liability obligations"""
)
GUESSING_WORDS = word_set("well even never already still actually soon perhaps possibly")

# Nobody can be ordered into these, so "you must be tired" is a guess.
STATES_OF_MIND = word_set(
    """tired exhausted hungry thirsty mad crazy insane proud mistaken wrong right true joking
    kidding lonely bored sad happy thrilled excited worried hard difficult awful terrible nice
    mistake"""
)
