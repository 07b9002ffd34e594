from django.urls import path

from criteria.views import comparison

app_name = "criteria"

urlpatterns = [
    path("", comparison.index, name="index"),
    path("matrix/", comparison.index, name="matrix"),
    path("<int:pk>/", comparison.detail, name="comparison"),
]
