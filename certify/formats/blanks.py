"""The marked blanks that `fit` leaves in an instance, for what a log cannot tell."""

from collections.abc import Collection, Mapping

from certify.formats.tree import Node, Scalars

BLANK = "FILL_IN"
MEANINGS = {
    "follower_payoffs": "what each arm would pay you if the other side did something else",
    "leader_payoffs": "what the other side earns from each of your arms, roughly",
    "horizon": "how many more rounds the learner will play",
    "follower": "your learner, such as {kind: ucb, c: sqrt(2)}",
}


def _is_blank(node: Node) -> bool:
    """Whether a blank stands anywhere in this value."""
    if isinstance(node.value, Scalars):
        return BLANK in node.value.texts
    if node.form == "list":
        return any(map(_is_blank, node.items()))
    return node.value == BLANK


def without_blanks(keys: Mapping[str, Node], spare: Collection[str]) -> dict[str, Node]:
    """Drops the spare keys that are blank. An error names all other blanks, each with its line."""
    blanks = [key for key in MEANINGS if key in keys and _is_blank(keys[key])]
    if needed := [key for key in blanks if key not in spare]:
        listed = "".join(f"\n  {key} (line {keys[key].line}): {MEANINGS[key]}" for key in needed)
        Node(None, keys[needed[0]].source).fail(
            f"still has blanks; replace each {BLANK} in:{listed}"
        )
    return {key: node for key, node in keys.items() if key not in blanks}
