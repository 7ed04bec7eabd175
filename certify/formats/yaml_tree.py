"""YAML and JSON text as a tree.

PyYAML's loaders guess types, keep the last of a repeated key, recurse without bound and expand
alias bombs. Its event stream does none of these.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from certify.formats.inputs import read_text
from certify.formats.tree import Node, Scalars, Source
from certify.model import job_limits, limits

_NULLS = {"", "~", "null", "Null", "NULL"}
_SLIPS = (
    (r"^ *\t", "indent with spaces, not tabs"),
    (r"(?:^|:)\xa0", "replace the no-break spaces with plain ones"),
    (r"^```", "remove the ``` lines"),
    (r"^[ \t]*//", "a comment starts with #"),
)
# JSON spells an emoji as two escapes, which YAML refuses.
_SURROGATE_PAIR = re.compile(r"(?<!\\)\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")


class _Builder:
    def __init__(self, events: Iterator[yaml.Event], source: Source) -> None:
        self.events = events
        self.source = source
        self.size = 0
        self.anchors: dict[str, tuple[Node, int]] = {}

    def build(self, event: yaml.Event, depth: int) -> Node:
        node = Node(None, self.source, event.start_mark.line + 1 if event.start_mark else 0)
        size_before = self.size
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                node.fail(f"*{event.anchor} refers to no earlier &anchor; put text in quotes")
            original, size = self.anchors[event.anchor]
            self._grow(size, node)
            return Node(original.value, self.source, node.line, original.form)
        if isinstance(event, yaml.ScalarEvent):
            node.form = "text" if event.style else "plain"
            node.value = None if not event.style and event.value in _NULLS else event.value
            # Long values count for more, or aliases could multiply them for free.
            self._grow(1 + len(event.value) // 64, node)
        else:
            self._grow(1, node)
            self._fill(node, isinstance(event, yaml.MappingStartEvent), depth)
        if isinstance(event, yaml.NodeEvent) and event.anchor:
            self.anchors[event.anchor] = node, self.size - size_before
        return node

    def _fill(self, node: Node, is_mapping: bool, depth: int) -> None:
        if depth >= limits.NESTING:
            node.fail(f"is nested more than {limits.NESTING} levels deep")
        items = []
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            items.append(self.build(event, depth + 1))
        node.form = "mapping" if is_mapping else "list"
        if is_mapping:
            node.value = list(zip(items[::2], items[1::2], strict=True))
            return
        plain = (item.value for item in items if item.form == "plain" and item.line == node.line)
        texts = [text for text in plain if isinstance(text, str)]
        node.value = Scalars(texts, "plain") if len(texts) == len(items) else items

    def _grow(self, size: int, node: Node) -> None:
        self.size += size
        if self.size > job_limits.INSTANCE_VALUES:
            node.fail(
                f"holds more than {job_limits.INSTANCE_VALUES:,} values, with aliases expanded"
            )


def parse_yaml(text: str, source: Source) -> Node:
    events = iter(yaml.parse(text, Loader=yaml.CBaseLoader))
    documents = []
    try:
        for event in events:
            if isinstance(event, yaml.DocumentStartEvent):
                documents.append(_Builder(events, source).build(next(events), 0))
                if documents[-1].value is None:
                    documents.pop()
                elif len(documents) > 1:
                    documents[1].fail("a second document starts here; keep one per file")
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        opened = (
            f" {error.context} from line {error.context_mark.line + 1}"
            if error.context_mark
            else ""
        )
        hint = "".join(f"; {fix}" for slip, fix in _SLIPS if re.search(slip, text, re.MULTILINE))
        Node(None, source, line).fail(f"is not valid YAML or JSON: {error.problem}{opened}{hint}")
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        Node(None, source, line).fail("holds a control character; save the file as UTF-8 text")
    if not documents:
        Node(None, source, 1).fail("is empty; `certify init` writes an instance to start from")
    return documents[0]


def read_yaml(path: Path) -> Node:
    text = read_text(path, job_limits.INSTANCE_BYTES)
    if path.suffix.lower() == ".json":
        text = _SURROGATE_PAIR.sub(_joined, text)
    return parse_yaml(text, Source(str(path)))


def _joined(pair: re.Match[str]) -> str:
    return str(json.loads(f'"{pair[0]}"'))
