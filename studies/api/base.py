"""The views, fields and filters that each app's endpoints are made of."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, cast

import django_filters
import msgspec
from django import forms
from django.db.models import Model, QuerySet
from django.http import Http404
from rest_framework import exceptions, mixins, serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from enref import formats
from enref.conversation import Conversation
from enref.errors import EnrefError
from studies.api.protocol import MAX_ID
from studies.models import Member, User
from studies.services.members import enter_study


def researcher_in(request: Request, slug: str) -> Member:
    """To everyone outside it, a study does not exist."""
    member = enter_study(cast(User, request.user), slug)
    if member is None:
        raise Http404
    if not member.is_researcher:
        raise exceptions.PermissionDenied("The API is for the study's researchers.")
    return member


def validated_body(request: Request, shape: type[serializers.Serializer], **options: Any) -> Any:
    body = shape(data=request.data, **options)
    body.is_valid(raise_exception=True)
    return body.validated_data


class InStudy(viewsets.GenericViewSet, ABC):
    """Endpoints under /api/studies/SLUG/, for that study's researchers."""

    lookup_value_converter = "int"
    model: ClassVar[type[Model]]
    member: Member

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.member = researcher_in(request, kwargs["slug"])

    @abstractmethod
    def rows(self) -> QuerySet:
        """The study's own rows."""

    def get_queryset(self) -> QuerySet:
        is_for_schema = getattr(self, "swagger_fake_view", False)
        return self.model._default_manager.none() if is_for_schema else self.rows()

    def show(self, row: Model, status: int = 200) -> Response:
        """The row as it now is in the database."""
        return Response(self.get_serializer(self.rows().get(pk=row.pk)).data, status)


class Collection(mixins.ListModelMixin, mixins.RetrieveModelMixin, InStudy):
    """A list with filters, and each of its rows by ID."""


class UnknownAddress(APIView):
    schema = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        raise exceptions.NotFound("No such address. Each ends with a slash: see /api/docs/.")


class ShapeField(serializers.Field):
    """A value whose shape a msgspec type already describes."""

    def __init__(self, shape: Any, **options: Any) -> None:
        super().__init__(**options)
        self.shape = shape

    def to_representation(self, value: Any) -> Any:
        return msgspec.to_builtins(value)

    def to_internal_value(self, data: Any) -> Any:
        try:
            if self.shape is Conversation:
                return formats.from_json(data)
            return msgspec.convert(data, self.shape)
        except (msgspec.ValidationError, EnrefError) as error:
            raise serializers.ValidationError(str(error)) from error


class IdField(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=MAX_ID, **options)


class WholeNumberFilter(django_filters.NumberFilter):  # type: ignore[misc]
    field_class = forms.IntegerField

    def __init__(self, field_name: str, **options: Any) -> None:
        super().__init__(field_name, min_value=0, max_value=MAX_ID, **options)


class _YesNoField(forms.CharField):
    def clean(self, value: str | None) -> bool | None:
        if value and value.lower() not in ("true", "false"):
            raise forms.ValidationError("Use true or false.")
        return value.lower() == "true" if value else None


class YesNoFilter(django_filters.BooleanFilter):  # type: ignore[misc]
    """Unlike the library's own, it refuses a misspelt value instead of ignoring it."""

    field_class = _YesNoField
