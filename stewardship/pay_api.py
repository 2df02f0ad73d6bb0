"""The study's money in the API."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from collector.forecast import forecast_of
from stewardship.estimate import estimate_to_finish
from studies.api.base import InStudy, ShapeField, validated_body
from studies.crowd.reconciling.comparison import Comparison
from studies.crowd.reconciling.export import read_export
from studies.crowd.reconciling.services import reconcile
from studies.models import PaySettings, Submission


def _money(**options: Any) -> serializers.DecimalField:
    return serializers.DecimalField(max_digits=14, decimal_places=2, **options)


class ForecastSerializer(serializers.Serializer[Any]):
    currency = serializers.CharField()
    budget = _money(source="forecast.funds.budget", allow_null=True)
    spent = _money(source="forecast.funds.spent")
    reserved = _money(source="forecast.funds.reserved")
    free = _money(source="forecast.funds.free", allow_null=True)
    most_for_a_visit = _money(source="forecast.most_for_a_visit")
    places = serializers.IntegerField(source="forecast.places")
    usual_cost = _money(source="forecast.usual_cost")
    most_cost = _money(source="forecast.most_cost")
    cost_to_finish = _money(source="estimate.cost")


class Budget(InStudy):
    model = PaySettings
    serializer_class = ForecastSerializer

    def rows(self) -> QuerySet[PaySettings]:
        return PaySettings.objects.filter(study=self.member.study)

    @extend_schema(summary="Read what is spent, reserved and free, and the places that are left")
    @action(detail=False)
    def budget(self, request: Request, slug: str) -> Response:
        study = self.member.study
        currency, forecast = PaySettings.of(study).currency, forecast_of(study)
        estimate = estimate_to_finish(study, forecast)
        found = {"currency": currency, "forecast": forecast, "estimate": estimate}
        return Response(ForecastSerializer(found).data)


class CaseSerializer(serializers.Serializer[Any]):
    submission_id = serializers.CharField()
    member = serializers.IntegerField(source="member_id", allow_null=True)
    status = serializers.CharField()
    findings = ShapeField(list[str])
    correction = _money()
    bonus = _money()


class ComparisonSerializer(serializers.Serializer[Any]):
    disagreements = CaseSerializer(many=True)
    to_approve = ShapeField(list[str])
    blocking_lists = ShapeField(list[int])
    changes = serializers.IntegerField()
    correction = _money()
    bonuses = _money()
    columns = ShapeField(list[str])
    version = serializers.CharField()


class ExportSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()
    preview = serializers.BooleanField(default=False)
    keep = serializers.ListField(child=serializers.CharField(allow_blank=True), required=False)
    version = serializers.CharField(required=False)


class Reconciliation(InStudy):
    model = Submission
    serializer_class = ComparisonSerializer
    parser_classes = [MultiPartParser]

    def rows(self) -> QuerySet[Submission]:
        return self.member.study.submissions.all()

    @extend_schema(summary="Read where Prolific and the study disagree, and what to approve")
    @action(detail=False)
    def reconciliation(self, request: Request, slug: str) -> Response:
        return _shown(Comparison(self.member.study))

    @extend_schema(
        summary="Correct the ledger by Prolific's export of submissions",
        request={"multipart/form-data": ExportSerializer},
    )
    @reconciliation.mapping.post
    def upload(self, request: Request, slug: str) -> Response:
        study, body = self.member.study, validated_body(request, ExportSerializer)
        export = read_export(body["file"], body["file"].name)
        if body["preview"]:
            return _shown(Comparison(study, export))
        keep = [name for name in body["keep"] if name] if body.get("keep") else None
        return _shown(reconcile(study, export, keep=keep, seen=body.get("version")))


def _shown(comparison: Comparison) -> Response:
    return Response(ComparisonSerializer(comparison).data)
