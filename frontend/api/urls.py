from django.urls import path

from frontend.api import tokens

app_name = "api_tokens"

urlpatterns = [
    path("", tokens.token_list, name="list"),
    path("<int:token_id>/revoke/", tokens.revoke, name="revoke"),
]
