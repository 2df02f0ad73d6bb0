from django.urls import include, path

from frontend.review import quality, reviewing

_reviewing = [
    path("start/<slug:line>/", reviewing.start, name="start"),
    path("<int:task_id>/", reviewing.task_page, name="task"),
    path("<int:task_id>/fix/", reviewing.fix, name="fix"),
    path("<int:task_id>/skip/", reviewing.skip, name="skip"),
]
_quality = [
    path("", quality.workers, name="workers"),
    path("workers/<int:member_id>/", quality.worker, name="worker"),
    path("workers/<int:member_id>/review-again/", quality.review_again, name="review_again"),
    path("reuse/<int:study_id>/", quality.reuse_list, name="reuse_list"),
    path("reviewers/", quality.reviewers, name="reviewers"),
    path("agreement/", quality.agreement, name="agreement"),
    path("rules/", quality.rules, name="rules"),
    path("decide/<int:chat_id>/", quality.decide, name="decide"),
]

urlpatterns = [
    path("review/", include((_reviewing, "review"))),
    path("quality/", include((_quality, "quality"))),
]
