from django.urls import path

from frontend.annotation import views

app_name = "annotation"

urlpatterns = [
    path("start/", views.start, name="start"),
    path("<int:task_id>/", views.task, name="task"),
    path("tutorial/", views.tutorial, name="tutorial"),
    path("guidelines/", views.guidelines, name="guidelines"),
]
