from typing import Self

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models

from enref.conversation import LOCATION, PERSON
from studies.prepared import row_by_id


def default_entity_types() -> list[str]:
    return [PERSON, LOCATION]


class Study(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    slug = models.SlugField(max_length=60, unique=True)
    name = models.CharField(max_length=120)
    description = models.TextField(
        max_length=2000, blank=True, help_text="Shown to everyone in the study, and on its card."
    )
    language = models.CharField(
        max_length=20,
        default="en",
        validators=[
            RegexValidator(r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]+)*\Z", "Use a tag such as en or pt-BR.")
        ],
        help_text="A tag such as en or pt-BR. Checks that need word lists exist for English only.",
    )
    entity_types = models.JSONField(default=default_entity_types)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    lease_minutes = models.PositiveIntegerField(
        "minutes that an idle task stays held",
        default=30,
        validators=[MinValueValidator(1), MaxValueValidator(24 * 60)],
        help_text="After this long without activity, someone else may take the task.",
    )
    is_demo = models.BooleanField(default=False)
    #: Set on a throwaway copy, in which a researcher walks a worker's path.
    preview_of = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.name


class StudySettings(models.Model):
    """One app's options for a study. A study that has never saved them runs on the defaults."""

    study = models.OneToOneField(Study, models.CASCADE, primary_key=True, related_name="+")

    class Meta:
        abstract = True

    @classmethod
    def of(cls, study: Study) -> Self:
        return row_by_id(cls, study.pk) or cls(study=study)
