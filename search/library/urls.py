from django.urls import path

from search.library import views

app_name = "library"
urlpatterns = [
    path("", views.index, name="index"),
    path("upload/", views.upload, name="upload"),
    path("download/", views.download_matching, name="download"),
    path("download/numbers/", views.download_numbers, name="numbers"),
    path("download/starter/", views.download_starter, name="starter"),
    path("update/", views.update, name="update"),
    path("imports/<int:pk>/", views.import_detail, name="import"),
    path("imports/<int:pk>/fetch/", views.download_listed, name="fetch_listed"),
    path("imports/<int:pk>/skipped.csv", views.skipped_csv, name="skipped"),
]
