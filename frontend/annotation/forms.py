from django import forms
from django.http import QueryDict

from annotation.guidelines import default_guidelines, guidelines_of
from annotation.models import AnnotationSettings
from frontend.forms import SettingsForm
from studies.models import Study


class AnnotationForm(SettingsForm):
    title = "Annotation"
    introduction = "How annotation is checked, and the guidelines that workers see in the editor."

    class Meta:
        model = AnnotationSettings
        fields = ["double_percent", "annotators", "gold_percent", "withheld_percent", "guidelines"]
        widgets = {"guidelines": forms.Textarea({"rows": 24, "dir": "auto"})}

    def __init__(self, study: Study, data: QueryDict | None = None) -> None:
        super().__init__(study, data)
        self.initial["guidelines"] = guidelines_of(study)

    def clean_guidelines(self) -> str:
        text: str = self.cleaned_data["guidelines"].replace("\r\n", "\n")
        return "" if text == default_guidelines() else text
