from django.urls import path

from gender import views

app_name = "gender"
urlpatterns = [
    path("", views.index, name="index"),
    path("upload/", views.upload, name="upload"),
    path("<uuid:id>/", views.detail, name="reading"),
    path("<uuid:id>/<int:number>/", views.trial_in_file, name="trial"),
    path("<uuid:id>/tags.csv", views.download, name="download"),
    path("<uuid:id>/delete/", views.delete, name="delete"),
]
