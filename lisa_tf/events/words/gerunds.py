"""The words that govern an -ing form, or a noun that names an event.

Entries are written as in `governors.py`.
"""

from lisa_tf.events.words import operators as op
from lisa_tf.events.words import word_set, word_table

# "denied OPENING", "prevented the OPENING".
OF_A_GERUND_OR_NOUN = word_table(
    {
        op.IMPLIES: """continue begin start resume finish end_up wind_up go_on succeed_in
            successful_in""",
        op.IMPLIES_NOT: """avoid refrain_from abstain_from unsuccessful_in forgo fail_in lack forego
            shun dodge evade eschew desist_from decide_against opt_against opt_out_of back_out_of
            pull_out_of shy_away_from back_away_from back_down_from chicken_out_of absence_of
            lack_of""",
        op.PREVENTS: """prevent prevent_from avert stop_from keep_from block_from hinder_from
            deter_from save_from protect_from spare_from preclude preclude_from restrain_from
            dissuade_from thwart foil disable_from exclude_from inhibit_from impede_from
            obstruct_from hamper_from shield_from suspend_from hold_from deflect_from distract_from
            forestall stave_off ward_off head_off fend_off prevention_of hold_back_from talk_out_of
            scare_from block veto spare""",
        op.REFUSES: """refuse cancel call_off pretend feign fake come_close_to stop_short_of
            fall_short_of scrap shelve abort""",
        op.PRESUPPOSES: """regret resent thank_for thanks_for apologize_for apologise_for sorry_for
            praise_for criticize_for criticise_for fine_for punish_for reason_for apology_for
            excuse_for credit_for award_for prize_for conviction_for""",
        op.SAYS: """admit admit_to confess confess_to acknowledge allege accuse_of charge_with
            blame_for suspect_of sue_for announce indict_for indict_on prosecute_for accusation_of
            allegation_of allegations_of suspicion_of charge_of report_of reports_of rumor_of
            rumour_of claim_responsibility_for trial_for arrest_for detain_for investigate_for""",
        op.DENIES: "deny acquit_of clear_of",
        op.PREDICTS: "expect anticipate predict forecast foresee promise",
        op.FORESEES: """look_to schedule await verge_of brink_of prepare_for brace_for gear_up_for
            ready_for set_for due_for schedule_for head_for course_for track_for slate_for
            tip_for""",
        op.CONSIDERS: """consider contemplate imagine risk think_of think_about talk_about dream_of
            dream_about fear afraid_of worry_about threaten possibility_of chance_of risk_of
            danger_of prospect_of idea_of way_of mull weigh ponder envisage envision dread fear_of
            threat_of likelihood_of probability_of option_of potential_for eligible_for suitable_for
            subject_to vote_on delay postpone defer put_off talks_on negotiation_on
            negotiations_on contingent_on contingent_upon conditional_on conditional_upon
            hinge_on speculation_about speculation_over speculation_of speculate_about speculate_on
            uncertainty_about uncertainty_over insure_against insurance_against""",
        op.GENERALIZES: "face depend_on depend_upon dependent_on dependent_upon",
        op.IS_ABLE: "capable_of enable",
        op.IS_UNABLE: "incapable_of",
        op.MAY_NOT_HAPPEN: "rule_out",
        op.WANTS: """want seek plan plan_on intend propose suggest recommend advise advocate urge
            request attempt prefer call_for ask_for hope_for push_for aim_at aim_for insist_on
            interested_in feel_like commit_to goal_of aim_of purpose_of hope_of intention_of favor
            favour encourage wait_for apply_for wish_for long_for press_for campaign_for lobby_for
            argue_for vote_for appeal_for beg_for pray_for request_for demand_for plan_for
            proposal_for application_for bid_for""",
        op.WANTS_NOT: """oppose object_to discourage discourage_from advise_against warn_against
            vote_against argue_against caution_against guard_against protect_against""",
        op.REQUIRES: """require need demand order mandate mandatory compulsory responsible_for
            necessitate responsibility_for task_with need_for""",
        op.FORBIDS: """forbid prohibit ban bar outlaw disallow forbid_from debar_from prohibit_from
            ban_from bar_from restrict_from enjoin_from disqualify_from illegal unlawful ban_on""",
        op.ALLOWS: "allow permit authorize authorise entitle_to legal approve legalize legalise",
        op.EXEMPTS: "exempt_from excuse_from relieve_of release_from waive optional",
        op.CAUSES: "convict_of guilty_of",
    }
)

# These govern only an -ing form. With a noun, a verb speaks of the whole of an event, so that
# "stopped the war" and "discussed the crash" grant the war and the crash.
OF_A_GERUND = word_table(
    {
        op.IMPLIES: """keep keep_on carry_on go_about set_about start_off start_out finish_up
            burst_out try go come have spend sit stand lie stay remain wait leave bother busy get
            get_around_to get_round_to get_away_with get_used_to take_to take_up turn_to resort_to
            return_to switch_to go_back_to lead_to result_in contribute_to amount_to persist_in
            persist_with proceed_with continue_with begin_with start_with end_with go_ahead_with
            experiment_with help_with assist_with consist_of practise practice make_of job_of
            habit_of history_of record_of custom_of practice_of process_of act_of middle_of
            course_of reduce_to work_at policy_of labor_of labour_of""",
        op.CAUSES: """see hear overhear watch catch find notice spot observe witness feel show film
            record remember recall talk_into trick_into force_into pressure_into bully_into
            coerce_into con_into fool_into lure_into scare_into shame_into deceive_into mislead_into
            manipulate_into provoke_into""",
        op.ACCOMPANIES: """enjoy like love hate dislike mind miss relish appreciate result_of
            experience_of memory_of memories_of pleasure_of joy_of shock_of honor_of honour_of
            misfortune_of mistake_of benefit_from profit_from result_from suffer_from learn_from
            gain_from earn_from make_from come_from return_from recover_from tire_from tire_of
            sick_of weary_of die_of die_from good_at bad_at excel_at accustomed_to used_to years_of
            months_of weeks_of days_of hours_of decades_of compliment_on congratulate_on pride_on
            credit_with enjoyment_of burden_of trouble_of inconvenience_of minutes_of react_to
            respond_to""",
        op.PRESUPPOSES: "forget",
        op.IMPLIES_NOT: "escape resist skip hold_off hold_off_on pass_up forget_about missed",
        op.CEASES: "stop quit cease give_up give_up_on discontinue abandon leave_off",
        op.SAYS: "report recount describe mention quote_as",
        op.GENERALIZES: "include involve entail mean",
        op.CONSIDERS: """discuss debate explore picture visualize worth excite_about point_in use_in
            sense_in difficulty_in believe_in delay_in hesitate_in use_for design_for intend_for
            pay_for""",
        op.WANTS: """fancy work_on focus_on keen_on bent_on intent_on dedicate_to devote_to
            decide_on agree_to interest_in""",
        op.WANTS_NOT: "wary_of averse_to",
    }
)

# These govern only one of `governors.PROJECTS`: "rejected the SALE", but not "the decision".
OF_A_PROJECT = word_table(
    {
        op.REFUSES: """reject abandon drop ditch turn_down vote_down strike_down throw_out
            walk_away_from withdraw_from give_up halt kill nix scuttle scupper torpedo derail""",
        op.WANTS: """back support endorse offer agree agree_to agree_on pursue champion support_for
            case_for target eye earmark_for allocate_for budget_for reserve_for""",
        op.WANTS_NOT: "fight resist challenge contest opposition_to campaign_against",
        op.CONSIDERS: """review examine discuss debate negotiate study explore assess suspend freeze
            pause stall near approach close_to talks_over talks_about talks_for deadline_for
            date_for money_for funds_for funding_for approval_for permission_for permit_for
            preparation_for preparations_for financing_for""",
    }
)

# An -ing form after one of these is as true as the word above: "erred in OPENING".
TRUTHFUL_PREPOSITIONS = word_set(
    """in after before since during while whilst when whenever once until upon via following
    prior_to including"""
)

# To "have trouble opening" something leaves open whether it opens.
STRUGGLES = word_set("trouble difficulty difficulties problem problems issue issues luck time")
