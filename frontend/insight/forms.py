from typing import Any

from django import forms
from django.http import QueryDict

from collector import authorship
from corpus.models import Status
from enref.attributes import Attribute
from enref.checks.titles import TITLES, check_title
from enref.errors import EnrefError
from enref.formats.validation import MAX_VALUE_LENGTH
from insight.browsing import Search
from review.rubric import RUBRIC
from studies.membership.selectors import people_of
from studies.models import Member, Study

_ANY = [("", "Any")]
_TITLES = {check: check_title(check) for check in (*TITLES, *authorship.CHECKS)}
_FINDINGS = sorted(_TITLES.items(), key=lambda choice: choice[1])


class RangeField(forms.RegexField):
    """A bar's label: one number, or two with a dash between."""

    widget = forms.HiddenInput

    def __init__(self, *, label: str, widest: int) -> None:
        super().__init__(r"^\d{1,6}([-–]\d{1,6})?$", label=label, required=False)
        self.widest = widest

    def clean(self, value: Any) -> range | None:
        ends = [int(end) for end in super().clean(value).replace("–", "-").split("-") if end]
        if ends and not 0 <= ends[-1] - ends[0] < self.widest:
            raise forms.ValidationError("That range is backwards or too wide.")
        return range(ends[0], ends[-1] + 1) if ends else None


class LongSelect(forms.Select):
    """Django renders two templates for each option, which is slow for hundreds of workers."""

    template_name = "forms/long_select.html"


class PersonField(forms.ModelChoiceField):
    widget = LongSelect

    def label_from_instance(self, obj: Member) -> str:
        return obj.name


def _hidden(field: type[forms.Field], label: str) -> forms.Field:
    return field(label=label, required=False, widget=forms.HiddenInput)


class SearchForm(forms.Form):
    """The hidden fields are set by links from the dashboard."""

    q = forms.CharField(label="Words or ID", max_length=200, required=False)
    stage = forms.ChoiceField(
        choices=_ANY + [(s, s.label) for s in Status if s != Status.STAGED], required=False
    )
    worker = PersonField(Member.objects.none(), label="Person", empty_label="Any", required=False)
    scenario = forms.CharField(max_length=255, required=False)
    score = forms.TypedChoiceField(
        label="Given a rating of",
        choices=_ANY + [(score, score) for score in sorted(RUBRIC)],
        coerce=int,
        empty_value=None,
        required=False,
    )
    finding = forms.ChoiceField(choices=_ANY + _FINDINGS, required=False)
    attribute = forms.ChoiceField(label="Attribute or label", required=False, widget=LongSelect)
    value = forms.CharField(label="With the text", max_length=MAX_VALUE_LENGTH, required=False)
    topic = _hidden(forms.CharField, "Topic")
    marked = _hidden(forms.CharField, "Marked words")
    turns = RangeField(label="Turns", widest=10**6)
    references = RangeField(label="References in a turn", widest=500)
    written = _hidden(forms.DateField, "Written on")
    annotated = _hidden(forms.DateField, "Annotated on")
    accepted = _hidden(forms.DateField, "Accepted on")
    had_suggestions = _hidden(forms.NullBooleanField, "Annotated with suggestions")
    compared = _hidden(forms.CharField, "Compared")
    batch = forms.IntegerField(
        label="Import", min_value=1, max_value=2**53, required=False, widget=forms.HiddenInput
    )

    def __init__(self, study: Study, data: QueryDict) -> None:
        super().__init__(data)
        person = self.fields["worker"]
        assert isinstance(person, PersonField)
        person.queryset = people_of(study)
        attributes = study.scheme.attributes
        self.fields["attribute"].choices = _ANY + [c for a in attributes for c in _searches(a)]  # type: ignore[attr-defined]
        if not any(attribute.kind == "text" for attribute in attributes):
            del self.fields["value"]
        if not attributes:
            del self.fields["attribute"]
            findings = [finding for finding in _FINDINGS if "attribute" not in finding[0]]
            self.fields["finding"].choices = _ANY + findings  # type: ignore[attr-defined]

    def rarer_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name not in ("q", "stage")]

    def uses_rarer_fields(self) -> bool:
        return any(field.data for field in self.rarer_fields())

    def search(self) -> Search:
        if not self.is_valid():
            name, errors = next(iter(self.errors.items()))
            raise EnrefError(
                f"The filter “{self[name].label}” cannot be used. {errors[0]}", code="invalid"
            )
        return Search(**self.cleaned_data)


def _searches(attribute: Attribute) -> list[tuple[str, str]]:
    choices = [
        (f"{attribute.name}={c}", f"{attribute}: {attribute.shown(c)}") for c in attribute.choices
    ]
    return [(attribute.name, str(attribute)), *choices]


def chosen_chats(data: QueryDict) -> list[int]:
    """The IDs of the ticked chats."""
    ticked = (value for value in data.getlist("chat") if value.isdecimal() and len(value) < 19)
    return list(dict.fromkeys(map(int, ticked)))
