from typing import Any
from urllib.parse import unquote

import msgspec
from django import forms
from django.http import QueryDict

from corpus.models import Chat
from enref.formats import WRITABLE
from frontend.conflicts import VersionedForm
from frontend.releases.reading_form import FORMAT_CHOICES, as_value
from releases import selectors
from releases.dataset.options import LICENCES, MAX_AUTHORS_LENGTH, MAX_COPIES, METHOD_PARTS, Options
from releases.models import MAX_CREDIT_LENGTH, Import
from releases.services.name_lists import MAX_NAME_LIST_BYTES
from releases.uploads import MAX_UPLOAD_BYTES
from studies.models import Study

_FIRST_OPTIONS = Options(formats=("jsonl", "contrack"))


def name_list_choices(study: Study) -> list[tuple[str, str]]:
    lists = selectors.name_lists_of(study)
    return [("", "Built-in names from many countries"), *((row.sha256, str(row)) for row in lists)]


class UploadForm(forms.Form):
    file = forms.FileField(
        widget=forms.FileInput({"data-max-bytes": MAX_UPLOAD_BYTES}),
        help_text=f"One file, or a zip archive of many, of up to {MAX_UPLOAD_BYTES // 10**6} MB. "
        "Files and folders named train, dev, test or eval keep that split.",
    )
    format = forms.ChoiceField(
        required=False,
        choices=FORMAT_CHOICES,
        help_text="If Enref cannot tell which key or column is which, the preview asks.",
    )


class _Credited(forms.Form):
    credit = forms.CharField(
        required=False,
        max_length=MAX_CREDIT_LENGTH,
        widget=forms.Textarea({"rows": 3}),
        help_text="Who made this corpus, and its licence. Dataset cards quote it.",
    )


class CreditForm(VersionedForm, _Credited):
    """For an import that has finished."""


class ConfirmForm(_Credited):
    field_order = ["annotations", "credit"]

    annotations = forms.ChoiceField(
        label="The file's annotations count as",
        choices=Import.Annotations.choices,
        widget=forms.RadioSelect,
        required=False,
    )

    def clean_annotations(self) -> str:
        return self.cleaned_data["annotations"] or Import.Annotations.ACCEPTED


class NameListForm(forms.Form):
    file = forms.FileField(
        label="A CSV file or Excel workbook",
        widget=forms.FileInput(
            {"data-max-bytes": MAX_NAME_LIST_BYTES, "accept": ".csv,.tsv,.txt,.xlsx"}
        ),
        help_text="With the columns name and gender (F or M), and perhaps count. Ordinary words, "
        "places and unisex names are left out.",
    )


class WithdrawalForm(forms.Form):
    reason = forms.CharField(max_length=500)


class ReleaseForm(forms.Form):
    name = forms.SlugField(max_length=60, help_text="Letters, digits and hyphens.")
    version = forms.CharField(max_length=20)
    formats = forms.MultipleChoiceField(
        choices=[(name, WRITABLE[name].title) for name in dict.fromkeys(["jsonl", *WRITABLE])],
        widget=forms.CheckboxSelectMultiple,
        help_text="JSON Lines and Parquet hold everything. The card counts what others leave out.",
    )
    licence = forms.ChoiceField(choices=list(LICENCES.items()))
    authors = forms.CharField(
        required=False,
        max_length=MAX_AUTHORS_LENGTH,
        help_text="For the citation, each as “Family, Given”, with semicolons between them.",
    )
    eval_share = forms.FloatField(label="Eval share (%)", min_value=0, max_value=99)
    dev_share = forms.FloatField(label="Dev share (%)", min_value=0, max_value=99, required=False)
    seed = forms.IntegerField(help_text="Decides the splits and the names.")
    resplit = forms.BooleanField(
        label="Draw all splits anew",
        required=False,
        help_text="Otherwise a scenario stays in the split that it was imported or released in, "
        "and the shares can place only the new ones.",
    )
    writers_apart = forms.BooleanField(
        label="Keep writers apart too",
        required=False,
        help_text="Nobody writes in two splits. Chats that straddle them are left out, which can "
        "be half of all. A preview shows how many.",
    )
    leave_out = forms.MultipleChoiceField(
        choices=list(METHOD_PARTS.items()), widget=forms.CheckboxSelectMultiple, required=False
    )
    records = forms.BooleanField(
        label="Add records of who did what",
        required=False,
        help_text="Each independent annotation and rating, and each turn's writer, so that readers "
        "can check the agreement. People get new pseudonyms. Erasing any of them withdraws the "
        "release.",
    )
    augment = forms.IntegerField(
        label="Copies of each conversation", min_value=0, max_value=MAX_COPIES, required=False
    )
    names = forms.ChoiceField(label="Names to draw from", required=False)
    min_rating = forms.FloatField(
        label="Minimum rating",
        min_value=1,
        max_value=5,
        required=False,
        help_text="The mean, from 1 to 5. Any minimum leaves out unrated chats.",
    )
    min_turns = forms.IntegerField(label="Minimum turns", min_value=0, required=False)
    modes = forms.MultipleChoiceField(
        label="Only these origins",
        choices=Chat.Origin.choices,
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    topics = forms.MultipleChoiceField(
        label="Only these topics", widget=forms.CheckboxSelectMultiple, required=False
    )

    meta = forms.MultipleChoiceField(
        label="Release these too", widget=forms.CheckboxSelectMultiple, required=False
    )

    def __init__(self, study: Study, data: QueryDict | None) -> None:
        """It starts from the choices of a preview that waits, or else of the last release."""
        preview = selectors.previews_of(study).order_by("pk").last()
        last = preview or selectors.published(study).first()
        name, options = (last.name, last.options) if last else (study.slug, _FIRST_OPTIONS)
        initial = msgspec.structs.asdict(options) | {
            "name": name,
            "version": preview.version if preview else selectors.next_version(study, name),
            "resplit": bool(preview) and options.keep_splits == "none",
            "eval_share": f"{options.eval_share * 100:g}",
            "dev_share": f"{options.dev_share * 100:g}",
            "meta": list(map(as_value, options.meta)),
        }
        super().__init__(data, initial=initial)
        fields: dict[str, Any] = self.fields
        fields["names"].choices = name_list_choices(study)
        fields["topics"].choices = [(topic, topic) for topic in selectors.topics_of(study)]
        fields["meta"].choices = [(as_value(key), key) for key in selectors.imported_keys(study)]
        if study.desk_tables.exists():
            fields["leave_out"].help_text = "Unless left out, the desk's tables are released whole."
        else:
            fields["leave_out"].choices = [
                part for part in METHOD_PARTS.items() if part[0] != "desk"
            ]

    def clean_meta(self) -> list[str]:
        return list(map(unquote, self.cleaned_data["meta"]))

    def options(self) -> Options:
        given = {k: v for k, v in self.cleaned_data.items() if k in Options.__struct_fields__ and v}
        shares = {key: round(given.get(key, 0) / 100, 6) for key in ("eval_share", "dev_share")}
        keep = "none" if self.cleaned_data["resplit"] else "earlier"
        return msgspec.convert(given | shares | {"keep_splits": keep}, Options)
