"""English abbreviations that are written with a full stop, in lower case and without it."""


def _set_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


TITLES = _set_of("""
    mr mrs ms mx messrs mme mlle dr drs prof rev fr hon gov sen rep reps pres gen col lt maj
    capt cmdr sgt cpl pvt adm brig det insp supt atty amb mt ft vs v cf e.g i.e eg ie viz attn
""")
"""These stand before a name or an example, and so hardly ever end a sentence."""

OTHERS = _set_of("""
    al etc inc ltd corp co bros llc plc jr sr esq phd ph.d st ste ave blvd rd hwy ln apt bldg rm
    dept univ assn assoc asst mgr dir exec admin govt natl intl inst jan feb apr jun jul aug sep
    sept oct nov dec mon tue tues thu thur thurs fri approx appx est esp incl excl misc avg max
    min mins hr hrs sec secs wk wks mo mos yr yrs qty pc pcs pkg pkt doz tbsp tbs tsp oz lb lbs
    qt pt pts gal fl sq cu mi yd yds deg mph amt acct appt bal pmt ref refs tel ext nos nr vol
    vols fig figs eq eqs eqn ch chap para pp pg ed eds ibid op cit seq ca resp spp sp var ph mfg
    mfr req rec info prev orig addl cont contd pls ppl ans ex calif fla mich minn conn colo ariz
    okla tenn wis
""")

BEFORE_NUMBERS = frozenset(("no", "art", "mar", "sat", "sun", "wed", "p", "c", "tab"))
"""These are abbreviations only before a number, as in "No. 5"."""
