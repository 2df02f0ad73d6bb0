from django.urls import path

from frontend.status import views

app_name = "status"

urlpatterns = [
    path("", views.page, name="page"),
    path("jobs/<int:job_id>/retry/", views.retry, name="retry"),
]
