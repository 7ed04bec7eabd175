"""Which column of a learner's log holds what."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from certify.formats.numbers import quoted
from certify.model.errors import InputError

Role = Literal["arm", "reward", "time", "propensity", "leader_action", "leader_reward"]

# Letter case, spaces and punctuation do not count in a name.
USUAL_NAMES: dict[Role, str] = {
    "arm": "arm arms arm_id chosen_arm selected_arm action actions action_id chosen_action "
    "follower_action item item_id decision decisions choice variant variant_id variation treatment",
    "reward": "reward rewards follower_reward click clicks clicked is_click conversion converted "
    "outcome success payoff",
    "time": "time timestamp ts t date datetime day round step time_step trial event_time "
    "event_timestamp created_at logged_at",
    "propensity": "propensity propensities propensity_score pscore probability prob action_prob "
    "action_probability",
    "leader_action": "leader_action leader opponent_action opponent other_action",
    "leader_reward": "leader_reward leader_payoff opponent_reward other_reward",
}
_REQUIRED: tuple[Role, ...] = ("arm", "reward")
_OF_A_MARKET = {"round", "arm", "pulled", "reward", "x1"}
_LISTED = 12


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def option_name(key: str, from_flags: bool) -> str:
    return "--" + key.replace("_", "-") if from_flags else key + "="


@dataclass(frozen=True)
class Wanted:
    """The roles to look for. One that is `named` must have that name; the rest may be absent."""

    roles: Sequence[Role]
    named: Mapping[Role, str] = field(default_factory=dict)
    from_flags: bool = True

    def option(self, key: str) -> str:
        return option_name(key, self.from_flags)

    def _candidates(self, role: Role, header: Sequence[str]) -> list[int]:
        if role in self.named:
            exact = [index for index, name in enumerate(header) if name == self.named[role]]
            if exact:
                return exact
            names, taken = {_plain(self.named[role])} - {""}, set()
        else:
            names = set(map(_plain, USUAL_NAMES[role].split()))
            taken = set(map(_plain, self.named.values()))
        return [index for index, name in enumerate(header) if _plain(name) in names - taken]

    def names_needed(self, header: Sequence[str], used: Mapping[Role, str]) -> dict[str, str]:
        """The options with which another run finds the columns that were used."""
        return {
            role: used.get(role, "none")
            for role in self.roles
            if [header[i] for i in self._candidates(role, header)]
            != [used.get(role)] * (role in used)
        }

    def fit(self, cells: Sequence[str]) -> tuple[int, int]:
        """How much a row looks like the header: the best of a file's first rows is taken for it."""
        found = [role for role in self.roles if self._candidates(role, cells)]
        return sum(role in found for role in _REQUIRED), sum(map(bool, cells))

    def find(self, header: Sequence[str], place: str) -> dict[Role, int]:
        def listed(names: Sequence[str]) -> str:
            return ", ".join(map(quoted, names[:_LISTED])) + ", ..." * (len(names) > _LISTED)

        if set(map(_plain, header)) >= _OF_A_MARKET:
            raise InputError(
                f"{place}: is a market's log, which also has rows for the arms that were not "
                "pulled; `certify audit` reads it"
            )
        found: dict[Role, int] = {}
        for role in self.roles:
            candidates, noun = self._candidates(role, header), role.replace("_", " ")
            if len(candidates) > 1:
                raise InputError(
                    f"{place}: the {noun} could be any of the columns "
                    f"{listed([header[index] for index in candidates])}; name one with "
                    f"{self.option(role)}"
                )
            if not candidates and (role in _REQUIRED or role in self.named):
                what = quoted(self.named[role]) if role in self.named else f"for the {noun}"
                raise InputError(
                    f"{place}: has no column {what}; with {self.option(role)}, name one of "
                    f"{listed(header)}. A log needs a header"
                )
            if candidates and candidates[0] in found.values():
                name = quoted(header[candidates[0]])
                raise InputError(
                    f"{place}: {name} has another use; give {self.option(role)} its own"
                )
            if candidates:
                found[role] = candidates[0]
        return found
