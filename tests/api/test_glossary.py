"""The reference explains every field and parameter, and what it says is so."""

import json
import re

import pytest
from django.db import transaction
from django.test import Client
from jsonschema import Draft202012Validator

from frontend.api.glossary import heading_of, read_glossary
from scenarios.kinds import add_kind
from tests.api.filling import fill

ADVICE = "Write each in frontend/api/glossary."


@pytest.fixture
def schema(db):
    return Client().get("/api/schema/").json()


def shapes_of(schema):
    return schema["components"]["schemas"]


def fields_of(schema):
    for shape, about in shapes_of(schema).items():
        yield from ((shape, name, field) for name, field in about["properties"].items())


def operations_of(schema):
    for path, operations in schema["paths"].items():
        yield from ((method, path, operation) for method, operation in operations.items())


def parameters_of(schema):
    for *_, operation in operations_of(schema):
        yield from ((operation["tags"][0], given) for given in operation.get("parameters", ()))


def shapes_named_in(part):
    return set(re.findall(r'#/components/schemas/(\w+)"', json.dumps(part)))


def example_of(field, schema):
    """Put together as the viewer does."""
    if "examples" in field:
        return field["examples"][0]
    if "items" in field:
        return [example_of(field["items"], schema)]
    (shape,) = shapes_named_in(field)
    inner = shapes_of(schema)[shape]["properties"]
    return {name: example_of(about, schema) for name, about in inner.items()}


def test_every_field_and_parameter_has_a_description_and_an_example(schema):
    bare = [
        f"{shape}.{name}"
        for shape, name, field in fields_of(schema)
        if not (field.get("description") and ("examples" in field or shapes_named_in(field)))
    ]
    bare += [
        f"?{resource}.{given['name']}"
        for resource, given in parameters_of(schema)
        if not (given.get("description") and "example" in given)
    ]
    assert bare == [], ADVICE


def test_every_field_that_may_be_left_out_gives_its_default(schema):
    sent = shapes_named_in(
        [operation.get("requestBody") for *_, operation in operations_of(schema)]
    )
    while more := shapes_named_in([shapes_of(schema)[shape] for shape in sent]) - sent:
        sent |= more
    silent = [
        f"{shape}.{name}"
        for shape, name, field in fields_of(schema)
        if shape in sent and not shape.startswith("Patched")
        if name not in shapes_of(schema)[shape].get("required", ())
        if "default" not in field and "by default" not in field["description"].lower()
    ]
    assert silent == [], ADVICE


def test_the_glossary_explains_nothing_that_is_gone(schema):
    there = {(heading_of(shape), name) for shape, name, _ in fields_of(schema)}
    for resource, given in parameters_of(schema):
        there |= {(heading, given["name"]) for heading in ("?", f"?{resource}")}
    glossary = read_glossary()
    # Shapes under one heading share their entries.
    used = [glossary.get(heading, {}).get(name) for heading, name in there]
    gone = [
        entry for entries in glossary.values() for entry in entries.values() if entry not in used
    ]
    assert gone == []


def test_each_example_and_default_fits_its_type(schema):
    values = [(given["schema"], given["example"]) for _, given in parameters_of(schema)]
    for *_, field in fields_of(schema):
        values += [(field, example) for example in field.get("examples", ())]
        values += [(field, field["default"])] if "default" in field else []
    misfits = [
        (value, field.get("description"))
        for field, value in values
        if not Draft202012Validator(field | {"components": schema["components"]}).is_valid(value)
    ]
    assert misfits == []


def test_the_server_finds_no_bad_value_in_an_example_request(schema, cast, api):
    ids, refused = fill(cast), {}
    # The examples name these.
    add_kind(cast.study, name="User")
    cast.study.members.filter(pk=cast.worker.pk).update(pseudonym="P-7K2M9QX")
    for method, path, operation in operations_of(schema):
        if body := operation.get("requestBody", {}).get("content", {}).get("application/json"):
            url = path.format(slug="trip", id="{id}" in path and ids[path.split("/")[4]])
            with transaction.atomic():
                if "{id}" in path:  # A change keeps the key, and a new row needs it to be free.
                    cast.study.questionnaires.update(key="after_the_chat")
                    cast.study.role_kinds.filter(pk=ids["role-kinds"]).update(key="wizard")
                send = getattr(api.client, method)
                reply = send(url, example_of(body["schema"], schema), "application/json")
                transaction.set_rollback(True)
            refused[method, path] = reply.json().get("fields")
    assert len(refused) > 20
    assert {request: faults for request, faults in refused.items() if faults} == {}


def test_a_kind_of_role_gets_the_defaults_that_are_stated(schema, api):
    fields = shapes_of(schema)["RoleKindRequest"]["properties"]
    stated = {name: field["default"] for name, field in fields.items() if "default" in field}
    made = api.post("role-kinds/", {"name": "Wizard"}, 201)
    assert made == {"id": made["id"], "key": "wizard", "name": "Wizard", **stated}


def test_a_rating_that_goes_on_to_a_second_reviewer_may_have_no_outcome(schema):
    assert "" in shapes_of(schema)["Rating"]["properties"]["outcome"]["enum"]
