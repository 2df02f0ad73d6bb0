import django_filters
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.notes import Comment
from corpus.api import StoredConversationSerializer
from corpus.models import Chat, Status
from corpus.selectors import chats_of
from corpus.services.tasks import claim
from enref.conversation import Conversation
from review.models import Review
from review.selectors import finished_revision
from review.services.overruling import DECISIONS, overrule
from review.services.reviews import REVIEW_KINDS, submit_review
from studies.api.base import (
    Collection,
    IdField,
    InStudy,
    ShapeField,
    WholeNumberFilter,
    YesNoFilter,
    require_no_body,
    validated_body,
)


class RatingSerializer(serializers.ModelSerializer):
    task = IdField(source="task_id")
    conversation = IdField(source="chat_id", read_only=True)
    annotation = IdField(source="revision_id", read_only=True)
    reviewer = serializers.CharField(source="reviewer.pseudonym", read_only=True)
    score = serializers.IntegerField(min_value=1, max_value=5, allow_null=True, default=None)
    passed = serializers.BooleanField(allow_null=True, default=None)
    comments = ShapeField(list[Comment], required=False)
    outcome = serializers.ChoiceField(Status.choices, allow_blank=True, read_only=True)

    class Meta:
        model = Review
        read_only_fields = ["is_overruled", "seconds", "created_at"]
        fields = [
            *("id", "task", "conversation", "annotation", "reviewer", "score", "passed"),
            *("comments", "outcome", *read_only_fields),
        ]


class ReviewTaskSerializer(serializers.Serializer):
    task = IdField(source="task.pk")
    kind = serializers.ChoiceField([kind.value for kind in REVIEW_KINDS], source="task.kind")
    conversation = IdField(source="task.chat_id")
    lease_until = serializers.DateTimeField(source="task.lease_until")
    document = ShapeField(Conversation)


class RatingFilters(django_filters.FilterSet):  # type: ignore[misc]
    conversation = WholeNumberFilter("chat_id")
    reviewer = django_filters.CharFilter("reviewer__pseudonym")
    score = WholeNumberFilter("score")
    passed = YesNoFilter()


@extend_schema_view(
    list=extend_schema(summary="List reviewers' ratings"),
    retrieve=extend_schema(summary="Read a rating"),
)
class Ratings(Collection):
    model = Review
    serializer_class = RatingSerializer
    filterset_class = RatingFilters

    def rows(self) -> QuerySet[Review]:
        return Review.objects.filter(chat__study=self.member.study).select_related("reviewer")

    @extend_schema(
        summary="Claim the next conversation to rate. 204 means that none waits for you",
        request=None,
        responses={200: ReviewTaskSerializer, 204: None},
    )
    @action(detail=False, methods=["post"])
    def claim(self, request: Request, slug: str) -> Response:
        require_no_body(request)
        task = claim(self.member, REVIEW_KINDS)
        if task is None:
            return Response(status=204)
        document = finished_revision(task.chat).document
        return Response(ReviewTaskSerializer({"task": task, "document": document}).data)

    @extend_schema(summary="Rate the conversation that you claimed, and judge its annotation")
    def create(self, request: Request, slug: str) -> Response:
        body = validated_body(request, RatingSerializer)
        task = get_object_or_404(self.member.study.tasks, pk=body.pop("task_id"))
        return self.show(submit_review(self.member, task, **body), 201)


class DecisionSerializer(serializers.Serializer):
    status = serializers.ChoiceField([status.value for status in DECISIONS])
    reason = serializers.CharField(max_length=2000)
    comments = ShapeField(list[Comment], default=())


class Decisions(InStudy):
    model = Chat
    serializer_class = StoredConversationSerializer

    def rows(self) -> QuerySet[Chat]:
        return chats_of(self.member.study)

    @extend_schema(
        summary="Accept, send back, remove or otherwise move a conversation, whatever its ratings",
        request=DecisionSerializer,
    )
    @action(detail=True, methods=["post"])
    def decide(self, request: Request, slug: str, pk: int) -> Response:
        chat, body = self.get_object(), validated_body(request, DecisionSerializer)
        overrule(self.member, chat, Status(body.pop("status")), **body)
        return self.show(chat)
