"""The owner's five questions, as far as a simulation answers them. It never answers "safe"."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from certify.lab.plan import Plan
from certify.lab.results import Defences, Outcome
from certify.model.instance import Instance
from certify.model.numbers import decimal_text
from certify.pages.page import Block, Command, Paragraph
from certify.pages.words import at_least, listed, rounds_words, sentence_case, shares_words

_DIGITS, _MOST_ANSWERS = 3, 2
MIDDLE = "the middle of the payoff ranges"


class Commands(NamedTuple):
    """What to run next, for the same game and follower. These defaults are for Python."""

    search: str = 'certify.simulate(game, "searched", follower)'
    defend: str = "certify.defend(game)"
    first: str = ""  # what to do before `defend`, in a sentence


def names_of(instance: Instance) -> tuple[str, str]:
    return instance.leader_name or "the other side", instance.follower_name or "your learner"


def players_title(leader: str, follower: str) -> str:
    leader = {"own": "your leader", "fixed": "your mixture"}.get(leader, leader)
    return f"{leader} against {'your follower' if follower == 'own' else follower}"


def rough(value: Fraction | float) -> str:
    return decimal_text(Fraction(value), _DIGITS)


def _trap_words(plan: Plan, instance: Instance) -> tuple[str, str]:
    honeypot, exploit, *honest = (shares_words(instance, mix) for mix in plan.mixtures)
    target = instance.game.follower_name(plan.target)
    sees, until = "", f"for {rounds_words(instance.opening + plan.honeypot_rounds)}"
    if plan.until_dominant:
        sees, until = "statistics", f"until {target} leads"
    elif plan.caution:
        sees, until = "past choices", f"until it is sure that {target} leads"
    does = f"It plays {honeypot} {until}, and then {exploit}."
    if until == "for 0 rounds":
        does = f"It plays {exploit}."
    if honest:
        return sees or "past choices", f"{does} Once {target} is left, it plays {honest[0]}."
    return sees, does


def _policy_words(plan: Plan, instance: Instance) -> tuple[str, str]:
    game = instance.game
    usual = shares_words(instance, plan.mixtures[0 if plan.style == "fixed" else plan.target])
    does = f"It plays {usual}."
    if plan.bait_rounds:
        bait = shares_words(instance, plan.mixtures[-1])
        does = f"It plays {bait} for {rounds_words(plan.bait_rounds)}, and then {usual}."
    if plan.style == "fixed" or len(set(plan.mixtures[: game.n])) == 1:
        return "", does
    answers = {plan.mixtures[k]: None for k in game.rivals(plan.target)}
    answer, target = "an answer that suits that choice", game.follower_name(plan.target)
    if len(answers) <= _MOST_ANSWERS:
        answer = " or ".join(shares_words(instance, mix) for mix in answers)
    if plan.style == "steer":
        return (
            "statistics",
            f"{does} While the likeliest choice is not {target}, it plays {answer}.",
        )
    length = rounds_words(plan.window)
    return "past choices", f"{does} After any choice but {target}, it plays {answer} for {length}."


def plan_words(plan: Plan, instance: Instance) -> str:
    """What a leader must see, and what it does."""
    if plan.factory:
        return "It sees the past choices, and plays as your code says."
    sees, does = (_trap_words if plan.style == "trap" else _policy_words)(plan, instance)
    needs = f"must see the {sees} of {names_of(instance)[1]}" if sees else "need see nothing"
    return f"It {needs}. {does}"


def _exploited(played: Outcome, commands: Commands) -> Iterator[Block]:
    gain = played.mean_gain
    earned = (
        f"{sentence_case(names_of(played.instance)[0])} earned {rough(abs(gain))} "
        f"{'more' if gain >= 0 else 'less'} per round than the {rough(played.value)} of honest "
        "play (one announced strategy, which you answer best)."
    )
    if gain > 0:
        yield Paragraph(f"Can I be exploited? In simulation, yes. {earned}")
        return
    text = f"Can I be exploited? Not shown here, which does not mean safe. {earned}"
    if played.plan.tried:
        yield Paragraph(f"{text} An attack that was not tried may gain.")
    else:
        yield Paragraph(f"{text} To search for a better attack, run:")
        yield Command(commands.search)


def _cost(played: Outcome) -> str:
    instance, honest = played.instance, played.honest_reward
    loss = honest - played.per_round("follower_total")
    whole = f"the {rough(honest)} that honest play gives you"
    if loss <= 0:
        return f"Nothing here: you earned {rough(honest - loss)} per round, against {whole}."
    unit = f" {instance.unit}" if instance.unit else ""
    share = ""
    if instance.game.follower.least() >= 0:  # a share of a negative reward means nothing
        share = f" which is {decimal_text(100 * loss / honest, 2)}% of {whole},"
    return (
        f"{rough(loss)}{unit} per round,{share} or {rough(loss * instance.rounds)} over all "
        f"{rounds_words(instance.rounds)}. Another attack may cost you more."
    )


def _certainty(played: Outcome) -> str:
    text, runs = "Simulated, not proved.", len(played.runs)
    if played.plan.tried:
        text += f" This attack is the best of {played.plan.tried:,} that were tried."
    honest = played.value * played.instance.rounds
    floors = (p.value for p in played.promises if (p.figure, p.relation) == ("total", "at least"))
    is_proved = any(floor is not None and floor > honest for floor in floors)
    if is_proved:
        text = "The figures are simulated; that this attack gains is proved, as certified below."
    if played.confidence == 1:
        return f"{text} Nothing here is random, so every run is the same."
    seeds = f"{runs:,} {'fresh ' * bool(played.plan.tried)}run{'s' * (runs > 1)}"
    if played.gain_at_least > 0:
        return (
            f"{text} From {seeds}, with {played.confidence:.0%} confidence, it gains on average at "
            f"least {at_least(played.gain_at_least, _DIGITS)} per round."
        )
    if is_proved:
        return text
    luck = ", too few to rule out luck: ask for more seeds" * (played.mean_gain > 0)
    return f"{text} The figures are from {seeds}{luck}."


def _answers(played: Outcome, commands: Commands, certainty: str, advice: str = "") -> list[Block]:
    leader, does = names_of(played.instance)[0], plan_words(played.plan, played.instance)
    advice += commands.first
    return [
        *_exploited(played, commands),
        Paragraph(f"What did it cost me? {_cost(played)}"),
        Paragraph(f"What must {leader} see and do? {does}"),
        Paragraph(f"How sure is this? {certainty}"),
        Paragraph(f"What should I change? {advice}To compare the fixes, each with its proof, run:"),
        Command(commands.defend),
    ]


def simulation_answers(played: Outcome, commands: Commands) -> list[Block]:
    return _answers(played, commands, _certainty(played))


def defences_answers(defences: Defences, commands: Commands) -> list[Block]:
    """Of the owner's learner under its worst attack. That is picked afterwards: no bound."""
    rows, own = defences.rows, defences.rows[defences.own]
    held = [row.follower for row in rows if row.best_attack.mean_gain <= 0]
    names = "any follower here" if len(held) == len(rows) else listed(held, len(held))
    advice = f"No attack tried earns more against {names}; an untried one may. "
    players = players_title(own.best_attack.leader, own.follower)
    certainty = f"Simulated, not proved. These answers are for the best attack tried: {players}."
    none_held = "Some attack earns more against every follower here. "
    return _answers(own.best_attack, commands, certainty, advice if held else none_held)
