"""The OpenAPI schema, and a reference page drawn from it that needs no script."""

from functools import cache
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from frontend.access import public_view
from frontend.requests import absolute_url

Schema = dict[str, Any]


class Shape(NamedTuple):
    """A value's type in words, such as "list of " and a link to Turn."""

    words: str
    component: str = ""
    after: str = ""


class Entry(NamedTuple):
    name: str
    shape: Shape
    required: bool
    description: str


@cache
def _schema() -> Schema:
    from drf_spectacular.generators import SchemaGenerator

    schema: Schema = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return schema


@public_view
@require_safe
def openapi_schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(_schema())


@public_view
@require_safe
def reference_page(request: HttpRequest) -> HttpResponse:
    schema = _schema()
    sections: dict[str, list[dict[str, Any]]] = {}
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            described = _operation(operation) | {"method": method.upper(), "path": path}
            sections.setdefault(operation["tags"][0], []).append(described)
    shapes = {
        name: _entries(shape)
        for name, shape in schema["components"]["schemas"].items()
        if not name.startswith("Paginated")
    }
    context = {"sections": sections, "shapes": shapes, "root": absolute_url(request, "/api/")}
    return render(request, "api/reference.html", context)


def _operation(operation: Schema) -> dict[str, Any]:
    def contents(holder: Schema) -> list[tuple[str, Shape]]:
        return [(media, _shape(c["schema"])) for media, c in holder.get("content", {}).items()]

    return {
        "summary": operation["summary"],
        "query": [
            Entry(p["name"], _shape(p["schema"]), False, p.get("description", ""))
            for p in operation.get("parameters", [])
            if p["in"] == "query"
        ],
        "bodies": contents(operation.get("requestBody", {})),
        "responses": {code: contents(reply) for code, reply in operation["responses"].items()},
    }


def _entries(shape: Schema) -> list[Entry]:
    return [
        Entry(name, _shape(value), name in shape.get("required", ()), value.get("description", ""))
        for name, value in shape.get("properties", {}).items()
    ]


def _shape(schema: Schema) -> Shape:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        if name.startswith("Paginated"):
            return Shape("a page of ", name.removeprefix("Paginated").removesuffix("List"))
        return Shape("", name)
    if options := schema.get("allOf") or schema.get("oneOf") or schema.get("anyOf"):
        given = [option for option in options if option.get("type") != "null"]
        return _shape(given[0])._replace(after=" or null" if given != options else "")
    if "enum" in schema:
        return Shape(" | ".join(str(value) or '""' for value in schema["enum"]))
    if schema.get("items"):
        inner = _shape(schema["items"])
        return inner._replace(words=f"list of {inner.words}")
    kind = {"binary": "file", "date-time": "time"}.get(schema.get("format", ""))
    kind = kind or schema.get("type", "any JSON")
    return Shape(" or ".join(kind) if isinstance(kind, list) else str(kind))
