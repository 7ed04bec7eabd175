"""The published JSON Schemas agree with the real readers."""

import copy
import json
from functools import cache, reduce
from operator import getitem

import pytest
import yaml
from jsonschema import Draft202012Validator
from support import INSTANCES, ROOT, TOY_GAME, instance_of, run

import certify
from certify.formats.decoder.certificate import body_of, certificate_from_data
from certify.formats.decoder.shapes import decode
from certify.jobs.schema import SCHEMAS
from certify.kernel.markets.values import AuditCertificate

GAMES = [path for path in sorted(INSTANCES.glob("*.yaml")) if "market-" not in path.name]


@cache
def validator(name):
    return Draft202012Validator(json.loads(run("schema", name).stdout))


def reads(reader, data):
    try:
        reader(data)
    except certify.InputError:
        return False
    return True


@pytest.mark.parametrize("name", SCHEMAS)
def test_the_published_file_is_current(name):
    published = ROOT / "certify" / "schemas" / f"{name}.schema.json"
    is_current = json.loads(published.read_text(encoding="utf-8")) == validator(name).schema
    assert is_current, f"run: certify schema {name} > {published}"
    Draft202012Validator.check_schema(validator(name).schema)


def test_every_shipped_instance_fits():
    for path in [*GAMES, ROOT / "certify" / "jobs" / "templates" / "starter.yaml"]:
        validator("instance").validate(yaml.safe_load(path.read_text()))


@pytest.mark.parametrize(
    ("good", "keys"),
    [
        (True, {"horizon": "2e5", "ucb": {"c": "0.5*sqrt(2)", "clock": "pulls"}}),
        (True, {"ucb": {"c": [0.1, "sqrt(2)/2"]}, "noise": "bernoulli"}),
        (True, {"ucb": {"library": "river", "delta": 0.5}, "noise": {"sigma": "1/3"}}),
        (True, {"history": {"counts": [1, "1_000"], "means": [-1, ".5"]}}),
        (True, {"leader_actions": ["a", 2], "attack": {"honeypot": "a", "exploit": {"a": 1}}}),
        (True, {"Horizon ": 5, "UCB": {"Library": "River", "delta": "SQRT(2)"}, "name": None}),
        (
            True,
            {"leader-actions": ["a", "b"], "Noise": "Bernoulli", "ucb": {"c": 1, "clock": None}},
        ),
        (
            True,
            {"attack": {"Honeypot Rounds": 0, "honeypot": None}, "noise": {"kind": "bernoulli"}},
        ),
        (False, {"horizn": 5}),
        (False, {"horizon": 2.5}),
        (False, {"leader_payoffs": [[0, "NaN"], [1, 0]]}),
        (False, {"leader_payoffs": [[0, True], [1, 0]]}),
        (False, {"leader_payoffs": [0, 1]}),
        (False, {"leader_payoffs": []}),
        (False, {"leader_actions": ["a", "a"]}),
        (False, {"game": "duel.nfg"}),
        (False, {"leading_player": 2}),
        (False, {"ucb": {}}),
        (False, {"ucb": {"c": 0}}),
        (False, {"ucb": {"c": [1, 2, 3]}}),
        (False, {"ucb": {"c": 1, "clock": "wall"}}),
        (False, {"ucb": {"library": "vowpal"}}),
        (False, {"noise": {"delta": 0.1}}),
        (False, {"history": {"counts": [1, 1]}}),
        (False, {"attack": {"target": 0}}),
        (False, {"attack": {"honeypot_rounds": -1}}),
    ],
    ids=str,
)
def test_schema_and_reader_agree_on_an_instance(good, keys):
    data = TOY_GAME | keys
    assert validator("instance").is_valid(data) == good
    assert reads(lambda data: instance_of(**data), data) == good


def places(data, path=()):
    """Every key, and the first item of every list. The instance has its own tests."""
    items = data.items() if isinstance(data, dict) else enumerate(data[:1])
    for key, value in items:
        yield (*path, key)
        if isinstance(value, dict | list) and key != "instance":
            yield from places(value, (*path, key))


def changes(data):
    for *path, key in places(data):
        changed = copy.deepcopy(data)
        holder = reduce(getitem, path, changed)
        holder[key] = 0.5
        yield (*path, key, "as a float"), changed
        if isinstance(holder, dict) and path != ["rules"]:  # the reader knows which go together
            del holder[key]
            yield (*path, key, "left out"), changed


def agree(data, reader):
    assert validator("certificate").is_valid(data)
    assert not validator("certificate").is_valid(data | {"extra": "1"})
    # Checking the whole for each change would be slow, so each goes with few other sections.
    needed = {key: data[key] for key in data if not reads(reader, data | {key: None})}
    for section in data:
        for change, changed in changes({section: data[section]}):
            changed = {key: needed[key] for key in needed if key != section} | changed
            assert validator("certificate").is_valid(changed) == reads(reader, changed), change


def test_schema_and_reader_agree_on_a_certificate():
    agree(certify.check(INSTANCES / "toy.yaml").data, certificate_from_data)


def test_schema_and_reader_agree_on_an_audit():
    log = INSTANCES / "market-log.csv"
    data = certify.audit(log, horizon=200, theta=[0.8, 0.6], sigma=0.1).data
    validator("certificate").validate(data)
    data["traces"] = [data["traces"][0] | {"points": data["traces"][0]["points"][:1]}]
    agree(data, lambda data: decode(body_of(data), AuditCertificate))


@pytest.mark.parametrize("name", ["no-gain", "toy-noisy", "toy-history", "security"])
def test_each_kind_of_certificate_fits(name):
    validator("certificate").validate(certify.check(INSTANCES / f"{name}.yaml").data)
